import { patternViews } from "../drafts/proposals.ts";
import { type RuleProposal, ruleProposals } from "../drafts/rules/proposals.ts";
import { bookWarnings } from "../drafts/rules/wording.ts";
import type { AutoLearnState } from "../memory/mod.ts";
import { readAutoLearn } from "../patterns/auto_learn.ts";
import { type PatternView, viewContext } from "../patterns/view.ts";
import { readAnswers } from "../projects/answers.ts";
import { readPolicy } from "../projects/policy.ts";
import { loadRules } from "../rules/load.ts";
import type { Scope } from "../system/project.ts";
import { activitiesOf } from "./activity.ts";
import { briefingCost } from "./cost.ts";
import { allFigures, type Figures } from "./figures.ts";
import type { HealthFinding } from "./health/finding.ts";
import { findingsIn } from "./health/health.ts";
import { allTurns, type History, loadHistory } from "./history.ts";
import { type RuleFigures, ruleFigures } from "./rules.ts";

/** All that `stats` and the report show of a project. */
export interface Overview {
  project: string;
  history: History;
  rules: RuleFigures[];
  proposals: RuleProposal[];
  /** Why some rules are not in force, or reach no model. */
  ruleWarnings: string[];
  figures: Figures[];
  findings: HealthFinding[];
  /** The patterns that have been repeated, asked for or decided on. */
  routines: PatternView[];
  briefings: { conversations: number; bytes: number };
  autoLearn: AutoLearnState & { isOn: boolean };
}

export async function loadOverview(scope: Scope): Promise<Overview> {
  const history = await loadHistory(scope);
  const context = viewContext(scope);
  const patterns = history.patterns.filter(({ total, remembered, decisions }) =>
    total >= Math.min(2, context.threshold) || remembered + decisions.length > 0
  );
  return {
    project: scope.project.name,
    history,
    rules: ruleFigures(scope, history),
    proposals: ruleProposals(scope, history),
    ruleWarnings: bookWarnings(await loadRules(scope), "en", { quotes: false }),
    figures: allFigures(activitiesOf(history), allTurns(history)),
    findings: findingsIn(history, readAnswers(scope)),
    routines: patternViews({ ...history, patterns }, context),
    briefings: briefingCost(history),
    autoLearn: { ...await readAutoLearn(scope.home), isOn: readPolicy(scope.home).config.auto_learn },
  };
}

/** The part of an overview that is about one workflow. */
export function narrowedTo(name: string, overview: Overview): Overview {
  return {
    ...overview,
    rules: [],
    proposals: [],
    routines: [],
    figures: overview.figures.filter(({ activity }) => activity.name === name),
    findings: findingsOn(name, overview),
  };
}

export function findingsOn(name: string, { findings }: Overview): HealthFinding[] {
  return findings.filter(({ entry }) => entry.name === name);
}

/** The names of the routines that are ready to become workflows. */
export function readyNames({ routines }: Overview): string[] {
  return routines.filter(({ status }) => status === "ready").map(({ family }) => family);
}
