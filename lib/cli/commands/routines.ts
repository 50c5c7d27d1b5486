import { patternViews } from "../../drafts/proposals.ts";
import { snapshotWithVerdicts, updateChangedVerdicts } from "../../drafts/verdicts.ts";
import { restore } from "../../patterns/decisions.ts";
import { statusOf } from "../../patterns/status.ts";
import { type PatternView, viewContext } from "../../patterns/view.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { projectCommand, routineNumber, scopeOf } from "../command.ts";
import { print, printJson } from "../output.ts";
import { patternJson } from "../pattern_output.ts";

/** What people read for each status, in the order of the list. */
const LABELS = {
  ready: "ready",
  growing: "growing",
  crystallized: "saved",
  automated: "covered",
  declined: "declined",
};
const ORDER = Object.keys(LABELS);

function printTable(views: PatternView[], all: boolean): void {
  const shown = views.filter(({ status, count }) => all || status === "ready" || count > 1)
    .sort((a, b) =>
      ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || (a.status === "ready" ? 0 : b.count - a.count)
    );
  const rows = shown.map(({ pattern, status, count, family, signature, invocations }) => [
    `${pattern.id}`,
    LABELS[status],
    `${count}`,
    oneLine(family, 32),
    oneLine(invocations.at(-1)?.prompt || signature, 48),
  ]);
  if (rows.length > 0) print(formatColumns([["ID", "STATUS", "TIMES", "NAME", "LATEST"], ...rows]));
  if (views.length === 0) print("No routines in this project yet. `mo review` looks for some.");
  if (shown.length < views.length) {
    print(`${plural(views.length - shown.length, "task")} seen only once; --all lists them.`, "dim");
  }
  for (const { pattern, reason } of shown) {
    if (reason) print(`Routine ${pattern.id} is not proposed: ${reason}.`, "dim");
  }
  if (shown[0]?.status === "ready") print("`mo review` walks you through the ready ones.");
}

const restoreCommand = projectCommand("restore", "Undo your answers to a routine, so that it is proposed again", [
  "mo routines restore 3",
])
  .argument("<id>", "its number", routineNumber)
  .action(async (id, _, command) => {
    const options = command.optsWithGlobals();
    const scope = scopeOf(options);
    const { pattern } = await restore(scope, id);
    await updateChangedVerdicts(scope);
    const status = statusOf(pattern, viewContext(scope).threshold);
    if (options.json) printJson({ pattern_id: pattern.id, count: pattern.count, status });
    else print(`Restored routine ${pattern.id}: done ${plural(pattern.count, "time")}, ${LABELS[status]}.`);
  });

export default projectCommand("routines", "List the routines that mo has noticed", [
  "mo routines",
  "mo routines --all --json",
])
  .alias("patterns")
  .option("--all", "include those saved, declined or covered by something else")
  .addCommand(restoreCommand)
  .action(async (options) => {
    const scope = scopeOf(options);
    const context = viewContext(scope);
    const views = patternViews(await snapshotWithVerdicts(scope, context.threshold), context)
      .filter(({ status }) => options.all || status === "ready" || status === "growing");
    if (!options.json) return printTable(views, options.all ?? false);
    printJson(
      views.sort((a, b) => a.pattern.id - b.pattern.id).map((view) => ({
        ...patternJson(view),
        invocations: view.invocations.map(({ transcript = null, line = null, timestamp, prompt }) => ({
          transcript,
          line,
          timestamp,
          prompt,
        })),
      })),
    );
  });
