import { type BrainRunSummary, listBrainRuns } from "../../brain/listing.ts";
import { OTHER_TURNS, ranked } from "../../drafts/proposals.ts";
import { type PatternView, viewContext, viewOf } from "../../patterns/view.ts";
import type { Scope } from "../../system/project.ts";
import { activitiesOf } from "../activity.ts";
import { allFigures, type Figures } from "../figures.ts";
import { readAnswers } from "../health/answers.ts";
import { type CommandFinding, commandFindings } from "../health/failing_commands.ts";
import type { HealthFinding } from "../health/finding.ts";
import { findingsIn } from "../health/health.ts";
import { allTurns, type History, loadHistory } from "../history.ts";

/** All that the report shows. */
export interface Report {
  project: string;
  history: History;
  /** The patterns that have been repeated, asked for or decided on. */
  routines: PatternView[];
  figures: Figures[];
  findings: HealthFinding[];
  failingCommands: CommandFinding[];
  brainRuns: BrainRunSummary[];
  /** Why some runs could not be read. */
  problems: string[];
}

export async function loadReport(scope: Scope): Promise<Report> {
  const history = await loadHistory(scope);
  const context = viewContext(scope);
  const brain = listBrainRuns(scope, Deno.cwd());
  return {
    project: scope.project.name,
    history,
    routines: ranked(
      history.patterns
        .filter(({ total, remembered, decisions }) =>
          total >= Math.min(2, context.threshold) || remembered + decisions.length > 0
        )
        .map((pattern) => viewOf(pattern, history.turns.get(pattern.id) ?? [], context)),
      allTurns(history).slice(-OTHER_TURNS),
    ),
    figures: allFigures(activitiesOf(history)),
    findings: findingsIn(history, readAnswers(scope)),
    failingCommands: commandFindings(history, scope.project, readAnswers(scope)),
    brainRuns: brain.runs,
    problems: [...history.problems, ...brain.problems],
  };
}
