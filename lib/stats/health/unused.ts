import { plural } from "../../text/columns.ts";
import { type Check, disableFix } from "./finding.ts";

const MIN_DAYS = 30;
/** A month away from the project is not a month without a use for the workflow. */
const MIN_TURNS = 20;

/** A workflow of the user's own that has never been started. A starter that never comes up costs nothing. */
export const checkUnused: Check = ({ entry, acceptedAt, bypassed, offered, started, runs }, { history }) => {
  const from = acceptedAt ?? entry.changedAt;
  if (!from || entry.workflow.always || started.length + runs.length > 0) return undefined;
  const days = Math.floor((Date.parse(history.now) - Date.parse(from)) / 86_400_000);
  if (days < MIN_DAYS) return undefined;
  let turns = 0;
  for (const list of history.turns.values()) turns += list.filter(({ timestamp }) => timestamp > from).length;
  if (turns < MIN_TURNS) return undefined;
  const event = acceptedAt ? "you accepted it" : "its file last changed";
  return {
    summary: `It has never been started in this project, and ${event} ${days} days and ${turns} recorded turns ago.`,
    evidence: bypassed.length > 0 && offered.length === 0
      ? [
        `Its routine was done ${plural(bypassed.length, "time")} since, with no offer. \`mo doctor\` checks the hooks.`,
      ]
      : [],
    fixes: () => [disableFix(entry)],
  };
};
