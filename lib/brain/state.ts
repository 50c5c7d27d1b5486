// A run's state is its events, folded.
import type { Models } from "../hosts/launch.ts";
import type { TaskResult } from "../run/result_line.ts";
import { addSpend, NO_SPEND, type Spend } from "../run/spend.ts";
import type { BrainDecision } from "./decision/decision.ts";
import { roundName, type TaskSpec } from "./decision/tasks.ts";
import type { BrainEvent, Goal, Setup, TaskEnding } from "./events.ts";

export interface Task extends TaskSpec {
  /** `R01-T1`. */
  name: string;
  /** Who has worked on it. There are several only if one was cut off. */
  workers: Agent[];
  end?: { verdict: TaskResult; ending: TaskEnding };
}

export interface Round {
  number: number;
  /** The brain's reply, verbatim. */
  text: string;
  decision: BrainDecision;
  tasks: Task[];
}

export type AgentState = "running" | "done" | "failed" | "replaced";

export interface Agent {
  /** From 1, in the order of starting. */
  number: number;
  /** A brain has none. */
  task?: Task;
  model: string;
  state: AgentState;
  startedAt: string;
  endedAt?: string;
  /** The host's name for it. */
  session?: string;
  hasReplied?: true;
  /** One for each call. */
  models: Models[];
}

export interface Message {
  id: string;
  round: number;
  text: string;
  isAnswer: boolean;
  autonomous: boolean;
}

export interface BrainState {
  goal: Goal;
  setup: Setup;
  seal: string;
  startedAt: string;
  updatedAt: string;
  finishedAt?: string;
  rounds: Round[];
  agents: Agent[];
  /** What the user has said, and how many of those the brain knew of at its last decision. */
  messages: Message[];
  heard: number;
  /** Set while the brain owes a reply. */
  consultation?: { at: string; messages: number } | undefined;
  /** What was wrong with the brain's last reply, and how many in a row were malformed. */
  fault?: { text: string; count: number } | undefined;
  stop?: { status: "failed" | "cancelled"; reason: string } | undefined;
  spend: Spend;
}

export function initialState({ goal, setup, seal, at }: Extract<BrainEvent, { type: "begun" }>): BrainState {
  return {
    goal,
    setup,
    seal,
    startedAt: at,
    updatedAt: at,
    rounds: [],
    agents: [],
    messages: [],
    heard: 0,
    spend: NO_SPEND,
  };
}

/** The number of the last round that has a decision. */
export function roundCount({ rounds, goal }: BrainState): number {
  return goal.earlierRounds + rounds.length;
}

export function currentTasks(state: BrainState): Task[] {
  return state.rounds.at(-1)?.tasks ?? [];
}

export function latestBrain({ agents }: BrainState): Agent | undefined {
  return agents.findLast(({ task }) => !task);
}

export function runningWorkers({ agents }: BrainState): Agent[] {
  return agents.filter(({ task, state }) => task && state === "running");
}

export function isAutonomous({ messages }: BrainState): boolean {
  return messages.some(({ autonomous }) => autonomous);
}

export function unheard({ messages, heard }: BrainState): Message[] {
  return messages.slice(heard);
}

/** The brain's question, until the user says anything. */
export function openQuestion(state: BrainState): string | undefined {
  const decision = state.rounds.at(-1)?.decision;
  return decision?.status === "ASK_USER" && unheard(state).length === 0 ? decision.message : undefined;
}

function endAgent(agent: Agent | undefined, state: AgentState, at: string): void {
  if (agent) Object.assign(agent, { state, endedAt: agent.endedAt ?? at });
}

function addAgent(state: BrainState, at: string, model: string, task?: Task): void {
  const number = state.agents.length + 1;
  const agent: Agent = { number, model, state: "running", startedAt: at, models: [], ...task && { task } };
  state.agents.push(agent);
  task?.workers.push(agent);
}

function applyReply(state: BrainState, event: Extract<BrainEvent, { type: "decided" | "malformed" }>): void {
  const [brain, known] = [latestBrain(state), state.consultation?.messages ?? state.heard];
  if (brain) brain.hasReplied = true;
  state.consultation = undefined;
  state.fault = event.type === "malformed" ? { text: event.fault, count: (state.fault?.count ?? 0) + 1 } : undefined;
  if (event.type === "malformed") return;
  const [{ text, decision, at }, number] = [event, roundCount(state) + 1];
  const tasks = decision.tasks.map((order) => ({ ...order, name: `${roundName(number)}-${order.id}`, workers: [] }));
  state.rounds.push({ number, text, decision, tasks });
  state.heard = known;
  // Messages that came while the brain was thinking keep the run open until it has heard them.
  if (decision.status !== "DONE" || unheard(state).length > 0) return;
  state.finishedAt = at;
  endAgent(brain, "done", at);
}

/** Changes the state as the event says. */
export function applyEvent(state: BrainState, event: BrainEvent): void {
  const agent = "agent" in event ? state.agents[event.agent - 1] : undefined;
  const task = "task" in event ? currentTasks(state).find(({ id }) => id === event.task) : undefined;
  state.updatedAt = event.at;
  switch (event.type) {
    case "begun":
    case "noted":
      return;
    case "resumed":
      if (state.fault) state.fault.count = 0;
      return void Object.assign(state, { setup: event.setup, seal: event.seal, stop: undefined });
    case "brain-started":
      endAgent(latestBrain(state), "replaced", event.at);
      state.fault = undefined;
      return addAgent(state, event.at, event.model);
    case "worker-started":
      return task && addAgent(state, event.at, task.model, task);
    case "identified":
      return void (agent && (agent.session = event.session));
    case "consulted":
      return void (state.consultation = { at: event.at, messages: state.messages.length });
    case "decided":
    case "malformed":
      return applyReply(state, event);
    case "lost":
      if (!agent?.task) state.consultation = undefined;
      return endAgent(agent, "failed", event.at);
    case "task-ended":
      if (task) task.end = { verdict: event.verdict, ending: event.ending };
      return endAgent(
        task?.workers.find(({ state }) => state === "running"),
        event.verdict === "OK" ? "done" : "failed",
        event.at,
      );
    case "used":
      agent?.models.push(event.models);
      return void (state.spend = addSpend(state.spend, event.spend));
    case "said": {
      const [{ id, text, autonomous }, isAnswer] = [event, openQuestion(state) !== undefined];
      return void state.messages.push({ id, text, autonomous, isAnswer, round: Math.max(1, roundCount(state)) });
    }
    case "stopped":
      return void (state.stop = { status: event.status, reason: event.reason });
  }
}
