// Brings a run up to date with what its agents have done. The dispatching model is never asked to report it.
import { spendOf } from "../../run/spend.ts";
import { replyEvent } from "../moves.ts";
import { fileReport } from "../reports.ts";
import { BRAIN_ROLE, WORKER_ROLE } from "../roles.ts";
import type { BrainRun, BrainView } from "../run.ts";
import { type Agent, type BrainState, latestBrain, runningWorkers } from "../state.ts";
import { type Stint, stintSince } from "./stint.ts";
import { agentTypeOf, carriesTag, subagentsOf } from "./subagents.ts";

/** Opens an agent's first prompt, and so marks its transcript. */
export function tagOf({ id }: BrainView, { number }: Agent): string {
  return `[claude-brain ${id} #${number}]`;
}

/** The agents that owe a reply. */
export function awaited(state: BrainState): Agent[] {
  const brain = state.consultation && latestBrain(state);
  return brain ? [brain] : runningWorkers(state);
}

/** What an agent has done since it was given its present work; undefined if it has not been given it yet. */
export function look(run: BrainRun, claudeHome: string, agent: Agent): Stint | undefined {
  const since = (!agent.task && run.state.consultation?.at) || agent.startedAt;
  const found = subagentsOf(claudeHome, run.state.setup.session ?? "", since)
    .find((subagent) => agent.session ? subagent.id === agent.session : carriesTag(subagent, tagOf(run, agent)));
  if (found && !agent.session) {
    run.record({ type: "identified", agent: agent.number, session: found.id });
    const [type, wanted] = [agentTypeOf(found), (agent.task ? WORKER_ROLE : BRAIN_ROLE).type];
    if (type && type !== wanted) {
      run.record({ type: "noted", text: `#${agent.number} runs as ${type}, so only its prompt limits its tools` });
    }
  }
  return found && stintSince(found, since);
}

/** Records how an agent's stint ended. With a `failure`, it ended badly. */
export function conclude(run: BrainRun, agent: Agent, stint: Stint | undefined, failure = stint?.error): void {
  const { reply = "", resolved, answered = [] } = stint ?? {};
  if (agent.task) {
    run.record({ type: "task-ended", task: agent.task.id, ...fileReport(run, agent.task, { reply, failure }) });
  } else if (failure === undefined) run.record(replyEvent(run.state, reply));
  else {
    run.record({ type: "lost", agent: agent.number, reason: failure });
    // A successor would be sent the same, and fail the same way.
    if (!agent.hasReplied) {
      run.record({ type: "stopped", status: "failed", reason: `The brain could not start: ${failure}` });
    }
  }
  if (!stint || answered.length === 0) return;
  const spend = spendOf({ usage: stint.usage, costUsd: undefined });
  run.record({ type: "used", agent: agent.number, models: { requested: agent.model, resolved, answered }, spend });
}

const LOOKS = 12;
const LOOK_INTERVAL_MS = 200;

/**
 * Concludes the agents that have ended, and gives those that have not been given their work. An agent that is ending is
 * waited for, since its notification may be spent. `patient` also waits a moment for any news at all.
 */
export async function observe(run: BrainRun, claudeHome: string, { patient }: { patient: boolean }): Promise<Agent[]> {
  let wantsNews = patient;
  for (let looks = 1;; looks++) {
    const seen = awaited(run.state).map((agent) => ({ agent, stint: look(run, claudeHome, agent) }));
    for (const { agent, stint } of seen.filter(({ stint }) => stint?.hasEnded)) {
      conclude(run, agent, stint);
      wantsNews = false;
    }
    if (looks === LOOKS || !seen.some(({ stint }) => wantsNews || stint?.isEnding)) {
      return seen.filter(({ stint }) => !stint).map(({ agent }) => agent);
    }
    await new Promise((resolve) => setTimeout(resolve, LOOK_INTERVAL_MS));
  }
}
