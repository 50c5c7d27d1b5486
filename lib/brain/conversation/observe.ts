// Brings a run up to date with what its agents have done. The dispatching model is never asked to report it.
import type { SubagentReply } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { spendOf } from "../../run/spend.ts";
import { sleep } from "../../system/process_tree.ts";
import { replyEvent } from "../moves.ts";
import { fileReport } from "../reports.ts";
import { BRAIN_ROLE, WORKER_ROLE } from "../roles.ts";
import type { BrainRun, BrainView } from "../run.ts";
import { type Agent, type BrainState, latestBrain, runningWorkers } from "../state.ts";
import { otherModelAdvice } from "../user_text.ts";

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
export function replyOf(run: BrainRun, agent: Agent): SubagentReply | undefined {
  const { host, session = "" } = run.state.setup;
  const since = (!agent.task && run.state.consultation?.at) || agent.startedAt;
  const found = HOSTS[host].subagents.activeIn?.(session, since)
    .find((subagent) => agent.session ? subagent.id === agent.session : subagent.wasStartedWith(tagOf(run, agent)));
  if (found && !agent.session) {
    run.record({ type: "identified", agent: agent.number, session: found.id });
    const [type, wanted] = [found.type(), (agent.task ? WORKER_ROLE : BRAIN_ROLE).type];
    if (type && type !== wanted) {
      run.record({ type: "noted", text: `#${agent.number} runs as ${type}, so only its prompt limits its tools` });
    }
  }
  return found?.replySince(since);
}

/** Records how an agent's work ended. With a `failure`, it ended badly. */
export function recordEnd(run: BrainRun, agent: Agent, reply: SubagentReply | undefined, failure = reply?.error): void {
  const { text = "", resolved, answered = [] } = reply ?? {};
  if (agent.task) {
    run.record({ type: "task-ended", task: agent.task.id, ...fileReport(run, agent.task, { reply: text, failure }) });
  } else if (failure === undefined) run.record(replyEvent(run.state, text));
  else {
    run.record({ type: "lost", agent: agent.number, reason: failure });
    // A successor would be sent the same, and fail the same way.
    if (!agent.hasReplied) {
      const reason = `The brain could not start: ${failure} ${otherModelAdvice(agent)}`;
      run.record({ type: "stopped", status: "failed", reason });
    }
  }
  if (!reply || answered.length === 0) return;
  const spend = spendOf({ usage: reply.usage, costUsd: undefined });
  run.record({ type: "used", agent: agent.number, models: { requested: agent.model, resolved, answered }, spend });
}

const LOOKS = 12;
const LOOK_INTERVAL_MS = 200;

/**
 * Concludes the agents that have ended, and gives those that have not been given their work. An agent that is ending is
 * waited for, since its notification may be spent. `patient` also waits a moment for any news at all.
 */
export async function catchUpWithAgents(run: BrainRun, { patient }: { patient: boolean }): Promise<Agent[]> {
  let wantsNews = patient;
  for (let looks = 1;; looks++) {
    const seen = awaited(run.state).map((agent) => ({ agent, reply: replyOf(run, agent) }));
    for (const { agent, reply } of seen.filter(({ reply }) => reply?.hasEnded)) {
      recordEnd(run, agent, reply);
      wantsNews = false;
    }
    if (looks === LOOKS || !seen.some(({ reply }) => wantsNews || reply?.isEnding)) {
      return seen.filter(({ reply }) => !reply).map(({ agent }) => agent);
    }
    await sleep(LOOK_INTERVAL_MS);
  }
}
