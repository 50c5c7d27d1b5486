// How a brain run is shown.
import { auditLine, auditOf, isFlagged } from "../../brain/audit.ts";
import { nextMove, statusOf } from "../../brain/moves.ts";
import { inRosterOrder, reportOf, standingOf } from "../../brain/roster.ts";
import type { BrainView } from "../../brain/run.ts";
import { isAutonomous, openQuestion, roundCount } from "../../brain/state.ts";
import { effortText, errorOf, outputOf, statusText } from "../../brain/user_text.ts";
import { wordingOf } from "../../brain/wording.ts";
import { quoteForModel } from "../../system/model_command.ts";
import { surroundings } from "../../system/surroundings.ts";
import { shortPath } from "../library_output.ts";
import { canRedraw, print, printJson, screenSize } from "../output.ts";
import { terminalRoster } from "./terminal_roster.ts";

export function auditJson({ state }: BrainView): object[] {
  return auditOf(state).map((row) => ({ ...row, flagged: isFlagged(row) }));
}

function runJson(run: BrainView): object {
  const { id, folder, state } = run;
  const agents = inRosterOrder(state).map((agent) => ({
    number: agent.number,
    role: agent.task ? "worker" : "brain",
    task: agent.task?.name ?? null,
    model: agent.model,
    state: standingOf(state, agent),
    started_at: agent.startedAt,
    ended_at: agent.endedAt ?? null,
    report: reportOf(agent) ?? null,
  }));
  return {
    run: id,
    folder,
    status: statusOf(state),
    output: outputOf(state),
    question: openQuestion(state) ?? null,
    error: errorOf(state) ?? null,
    rounds: roundCount(state),
    autonomous: isAutonomous(state),
    agents,
    audit: auditJson(run),
    tokens: state.spend.tokens,
    cost_usd: state.spend.costUsd ?? null,
  };
}

function closingLine({ id, state }: BrainView): string {
  const [status, resume] = [statusOf(state), `mo brain resume ${quoteForModel(id)}`];
  if (status === "succeeded") return `To keep its plan as a workflow: mo brain save ${quoteForModel(id)}`;
  if (status === "running") return `Run ${id} is under way.`;
  if (status !== "waiting") return `Run ${id} has stopped. ${errorOf(state)}\nTo go on: ${resume}`;
  return nextMove(state).kind === "ask"
    ? `Run ${id} is waiting for your answer: ${resume} --answer "TEXT"`
    : `Run ${id} is waiting. To go on: ${resume}`;
}

/** What `statusText` says, in a form that fits a terminal. Agents with the same audit share a line. */
function terminalStatus({ state, folder }: BrainView): string {
  const say = wordingOf(state);
  const roster = terminalRoster(state, { columns: screenSize().columns - 1, rows: Infinity });
  const audit = [...Map.groupBy(auditOf(state), (row) => auditLine(state, row))]
    .map(([line, rows]) => `${rows.map(({ agent }) => `#${agent}`).join(" ")} ${line}`);
  return [
    ...roster,
    effortText(state),
    ...state.finishedAt ? ["", say.audit, ...audit] : [],
    "",
    `${say.folder}: ${shortPath(folder)}`,
  ].join("\n");
}

export function printRun(run: BrainView, { json }: { json?: true | undefined }): void {
  if (json) return printJson(runJson(run));
  const status = canRedraw(surroundings.stdout) ? terminalStatus(run) : statusText(run);
  print([status, outputOf(run.state), closingLine(run)].filter(Boolean).join("\n\n"));
}
