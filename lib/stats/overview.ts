import { patternViews } from "../drafts/proposals.ts";
import { commandProposals } from "../drafts/rules/proposals.ts";
import { everyTurn } from "../memory/mod.ts";
import { type PatternView, viewContext } from "../patterns/view.ts";
import { readAnswers } from "../projects/answers.ts";
import type { Scope } from "../system/project.ts";
import { oldestFirst } from "../turns/chronology.ts";
import { activitiesOf } from "./activity.ts";
import { allFigures, type Figures, isWorthListing } from "./figures.ts";
import { type CommandFinding, commandFindings } from "./health/failing_commands.ts";
import type { HealthFinding } from "./health/finding.ts";
import { findingsIn } from "./health/health.ts";
import { allTurns, type History, loadHistory } from "./history.ts";
import { SAY } from "./wording.ts";

/** All that `stats` and the report show of a project's routines and workflows. */
export interface Overview {
  project: string;
  history: History;
  /** The patterns that have been repeated, asked for or decided on. */
  routines: PatternView[];
  figures: Figures[];
  findings: HealthFinding[];
  failingCommands: CommandFinding[];
}

/** Something worth doing, and the command that does it. */
export interface NextStep {
  text: string;
  command: string;
}

const NAMED_ROUTINES = 3;

export async function loadOverview(scope: Scope): Promise<Overview> {
  const history = await loadHistory(scope);
  const [context, answers, turns] = [viewContext(scope), readAnswers(scope), allTurns(history)];
  const patterns = history.patterns.filter(({ total, remembered, decisions }) =>
    total >= Math.min(2, context.threshold) || remembered + decisions.length > 0
  );
  return {
    project: scope.project.name,
    history,
    routines: patternViews({ ...history, patterns }, context),
    figures: allFigures(activitiesOf(history), turns),
    findings: findingsIn(history, answers),
    failingCommands: commandFindings(scope, commandProposals(scope, history, oldestFirst(everyTurn(history)))),
  };
}

/** The part of an overview that is about one workflow. */
export function narrowedTo(name: string, overview: Overview): Overview {
  return {
    ...overview,
    routines: [],
    figures: overview.figures.filter(({ activity }) => activity.name === name),
    findings: overview.findings.filter(({ entry }) => entry.name === name),
    failingCommands: [],
  };
}

/** The most pressing first: what goes wrong now, then what is switched off, then what could be gained. */
export function nextSteps({ history, routines, figures, findings, failingCommands }: Overview): NextStep[] {
  const say = SAY.next;
  const ready = routines.filter(({ status }) => status === "ready").map(({ family }) => family);
  const unaccepted = figures.flatMap(({ activity: { entry } }) =>
    entry?.enabled && (!entry.trusted || entry.changed) ? entry.name : []
  );
  const steps = [
    ...failingCommands.map(({ summary }) => ({ text: summary, command: "mo review" })),
    ...findings.map(({ entry, kind, summary }) => ({
      text: say.finding(entry.name, SAY.health.kinds[kind], summary),
      command: "mo review",
    })),
    unaccepted.length > 0 && { text: say.untrusted(unaccepted), command: "mo trust" },
    ready.length > 0 &&
    { text: say.ready(ready.slice(0, NAMED_ROUTINES), ready.length - NAMED_ROUTINES), command: "mo review" },
  ].filter((step) => step !== false);
  if (steps.length > 0 || figures.some(isWorthListing)) return steps;
  const turns = allTurns(history).length;
  return [
    turns === 0 ? { text: say.scan, command: "mo scan" } : { text: say.growing(turns), command: "mo patterns" },
    { text: say.review, command: "mo review" },
    { text: say.demo, command: "mo demo" },
  ];
}
