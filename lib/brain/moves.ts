// What the dispatcher does next. Both drivers ask here, and neither decides anything.
import type { RunStatus } from "../run/engine/state.ts";
import { fold } from "../text/fold.ts";
import { parseDecision } from "./decision/decision.ts";
import type { BrainChange } from "./events.ts";
import {
  type BrainState,
  currentTasks,
  isAutonomous,
  openQuestion,
  roundCount,
  runningWorkers,
  type Task,
} from "./state.ts";

export const DEFAULT_MAX_ROUNDS = 15;

/** How often a malformed decision is sent back. */
const MAX_CORRECTIONS = 2;

/** The failures in a row after which the brain is told of them. */
const FAILURES_TO_NOTICE = 3;

export type Move =
  | { kind: "consult" }
  | { kind: "block"; task: Task; by: Task }
  | { kind: "start"; task: Task }
  | { kind: "await-workers" }
  | { kind: "ask"; question: string }
  | { kind: "pause" }
  | { kind: "give-up"; fault: string }
  | { kind: "finish" };

function workMove(state: BrainState): Move | undefined {
  const [tasks, running] = [currentTasks(state), runningWorkers(state)];
  const pending = tasks.filter((task) => !task.end && !running.some((worker) => worker.task === task));
  const before = ({ after }: Task): Task[] => tasks.filter(({ id }) => after.includes(id));
  for (const task of pending) {
    const by = before(task).find(({ end }) => end && end.verdict !== "OK");
    if (by) return { kind: "block", task, by };
  }
  const task = pending.find((task) => before(task).every(({ end }) => end));
  if (task && running.length < state.setup.jobs) return { kind: "start", task };
  return running.length > 0 ? { kind: "await-workers" } : undefined;
}

export function nextMove(state: BrainState): Move {
  if (state.finishedAt) return { kind: "finish" };
  const [work, question] = [workMove(state), openQuestion(state)];
  if (work) return work;
  if (question !== undefined) return { kind: "ask", question };
  if (roundCount(state) >= state.setup.maxRounds) return { kind: "pause" };
  if (state.fault && state.fault.count > MAX_CORRECTIONS) return { kind: "give-up", fault: state.fault.text };
  return { kind: "consult" };
}

/** From the journal alone, a run whose dispatcher was killed reads `running`. See `noteDispatcherGone`. */
export function statusOf(state: BrainState): RunStatus {
  const { kind } = nextMove(state);
  if (kind === "finish") return "succeeded";
  if (state.stop) return state.stop.status;
  return kind === "ask" || kind === "pause" ? "waiting" : kind === "give-up" ? "failed" : "running";
}

/** What a reply of the brain's comes to. */
export function replyEvent(state: BrainState, text: string): BrainChange {
  const told = { ...state, messages: state.messages.slice(0, state.consultation?.messages) };
  const decision = parseDecision(text, { round: roundCount(state) + 1, mayAsk: !isAutonomous(told) });
  return "fault" in decision ? { type: "malformed", text, fault: decision.fault } : { type: "decided", text, decision };
}

/** The earlier task that this one tries again: the one it names, else one of the same title. */
function predecessorOf({ rounds }: BrainState, task: Task): Task | undefined {
  const earlier = rounds.slice(0, rounds.findIndex(({ tasks }) => tasks.includes(task))).flatMap(({ tasks }) => tasks);
  return earlier.findLast(({ name, id }) => task.retryOf === name || task.retryOf === id) ??
    earlier.findLast(({ title }) => title && fold(title) === fold(task.title));
}

/** For each task of the last round that has now failed three times or more in a row, those attempts, oldest first. */
export function repeatedFailures(state: BrainState): Task[][] {
  return currentTasks(state).filter(({ workers }) => workers.length > 0).map((last) => {
    const attempts: Task[] = [];
    for (let task: Task | undefined = last; task?.end && task.end.verdict !== "OK"; task = predecessorOf(state, task)) {
      if (task.workers.length > 0) attempts.unshift(task);
    }
    return attempts;
  }).filter(({ length }) => length >= FAILURES_TO_NOTICE);
}
