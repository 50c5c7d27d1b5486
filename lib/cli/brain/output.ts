// How a brain run is shown.
import { auditOf, isFlagged } from "../../brain/audit.ts";
import { nextMove } from "../../brain/moves.ts";
import { inRosterOrder, reportOf } from "../../brain/roster.ts";
import type { BrainView } from "../../brain/run.ts";
import { isAutonomous, openQuestion, roundCount } from "../../brain/state.ts";
import { errorOf, outputOf, statusText } from "../../brain/user_text.ts";
import type { RunStatus } from "../../run/engine/state.ts";
import { quoteForModel } from "../../system/model_command.ts";
import { print, printJson } from "../output.ts";

export function auditJson({ state }: BrainView): object[] {
  return auditOf(state).map((row) => ({ ...row, flagged: isFlagged(row) }));
}

function runJson(run: BrainView, status: RunStatus): object {
  const { id, folder, state } = run;
  const agents = inRosterOrder(state).map((agent) => ({
    number: agent.number,
    role: agent.task ? "worker" : "brain",
    task: agent.task?.name ?? null,
    model: agent.model,
    state: agent.state,
    started_at: agent.startedAt,
    ended_at: agent.endedAt ?? null,
    report: reportOf(agent) ?? null,
  }));
  return {
    run: id,
    folder,
    status,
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

function closingLine({ id, state }: BrainView, status: RunStatus): string {
  const resume = `mo brain resume ${quoteForModel(id)}`;
  if (status === "succeeded") return `To keep its plan as a workflow: mo brain save ${quoteForModel(id)}`;
  if (status === "running") return `Run ${id} is under way.`;
  if (status !== "waiting") {
    return `Run ${id} has stopped. ${errorOf(state) ?? "Its dispatcher is gone."}\nTo go on: ${resume}`;
  }
  return nextMove(state).kind === "ask"
    ? `Run ${id} is waiting for your answer: ${resume} --answer "TEXT"`
    : `Run ${id} is waiting. To go on: ${resume}`;
}

export function printRun(run: BrainView, status: RunStatus, { json }: { json?: true | undefined }): void {
  if (json) return printJson(runJson(run, status));
  print([statusText(run), outputOf(run.state), closingLine(run, status)].filter(Boolean).join("\n\n"));
}
