// Whether what a model does, or is about to do, breaks a rule's check. In doubt it does not.
import type { Check } from "../rules/check.ts";
import type { Turn } from "../turns/turn.ts";
import { type Act, folderOf, hasRun, type Timeline } from "./act.ts";
import { onlyRemoves } from "./branch.ts";
import { isProse } from "./edits.ts";
import { needNamed } from "./needs.ts";
import { type Standing, standingOf, type Stretch } from "./standing.ts";
import { type Match, matchesOf } from "./subject.ts";
import { isWaived } from "./waivers.ts";

/** Something that should have run, by the words in which it is shown. */
export interface Lack {
  need: string;
  state: Standing["state"];
}

export interface Breach extends Match {
  act: Act;
  /** Empty for a `never`. */
  lacks: Lack[];
}

/** `unread`: there is no telling without more of the conversation. */
export type Verdict = Breach | "unread" | undefined;

/** Whether an act is work on this project, of the kind that checks come before and after. */
export function isHere(act: Act, { workspace }: Timeline): boolean {
  return !act.isRemote && !onlyRemoves(act) && workspace.placeOf(folderOf(act)) !== undefined;
}

function lacksIn({ needs }: Check, timeline: Timeline, stretch: Stretch, turn: Turn | undefined): Lack[] {
  return needs.flatMap((name) => {
    const need = needNamed(name);
    const { state } = standingOf(need, timeline, stretch);
    if (state === "passed" || state === "ran" || state === "doubt" || (turn && isWaived(turn, name, need.action))) {
      return [];
    }
    // The prompt may waive it.
    return { need: name, state: turn?.id || timeline.isWhole ? state : "unread" };
  });
}

function verdictOf(breach: Breach): Verdict {
  const lacks = breach.lacks.filter(({ state }) => state !== "unread");
  return lacks.length > 0 ? { ...breach, lacks } : breach.lacks.length > 0 ? "unread" : undefined;
}

/** How a `never` or a `before` is broken by the call whose acts begin at that place. */
export function judgeCall(check: Check, timeline: Timeline, start: number): Verdict {
  const { acts } = timeline;
  for (let at = start, act = acts[at]; act && act.call === acts[start]?.call; act = acts[++at]) {
    const [match] = matchesOf(check, timeline, at);
    if (!match) continue;
    if (check.form === "never") return { ...match, act, lacks: [] };
    if (!match.file && !isHere(act, timeline)) continue;
    // What has to come before editing is not outdated by the first edit.
    const verdict = verdictOf({
      ...match,
      act,
      lacks: lacksIn(check, timeline, { to: at, goesStale: !match.file }, act.turn),
    });
    if (verdict) return verdict;
  }
  return undefined;
}

/** How an `after` is broken by a turn whose acts are the timeline's last. */
export function judgeTurn(check: Check, timeline: Timeline, turn: Turn): Verdict {
  const found = timeline.acts.flatMap((act, at) => {
    const counts = act.turn === turn && hasRun(act) && act.result !== "failed";
    return (counts ? matchesOf(check, timeline, at) : []).filter(({ file }) => file || isHere(act, timeline)).map((
      match,
    ) => ({ match, act, at }));
  });
  const last = found.findLast(({ match }) => !isProse(match.file ?? "")) ??
    (check.path.length > 0 ? found.at(-1) : undefined);
  if (!last) return undefined;
  const stretch = { from: last.at + 1, to: timeline.acts.length, goesStale: false };
  // One that ran and failed has been seen by the model, and that is all that is asked.
  const lacks = lacksIn(check, timeline, stretch, turn).filter(({ state }) => state !== "failed");
  return verdictOf({ ...last.match, act: last.act, lacks });
}
