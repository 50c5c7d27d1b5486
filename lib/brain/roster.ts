import { alignCells, displayWidth } from "../text/columns.ts";
import { oneLine } from "../text/printable.ts";
import { FINAL_FILE, reportFile } from "./file_names.ts";
import { nextMove } from "./moves.ts";
import { type Agent, type AgentState, type BrainState, latestBrain } from "./state.ts";
import { wordingOf } from "./wording.ts";

const TITLE_LENGTH = 40;

/** In ISO's form, but by the local clock. */
export function localTime(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString();
}

/** The local time as `MM-DD HH:MM:SS`. */
export function clockTime(at: string): string {
  return localTime(Date.parse(at) || 0).slice(5, 19).replace("T", " ");
}

/** A Markdown table that also lines up in a terminal. */
export function table(rows: string[][]): string {
  const [head = [], ...body] = alignCells(
    rows.map((row) => row.map((cell) => oneLine(cell, 200).replaceAll("|", "¦"))),
  );
  return [head, head.map((cell) => "-".repeat(displayWidth(cell))), ...body].map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

/** The brain in charge, then everyone else in the order of starting. */
export function inRosterOrder(state: BrainState): Agent[] {
  const brain = latestBrain(state);
  return [...brain ? [brain] : [], ...state.agents.filter((agent) => agent !== brain)];
}

/**
 * How an agent stands now. In the journal a brain is running until it is done or replaced, since a resume goes on with it.
 * Here it is `stopped` with its run, and `waiting` while a headless run waits for the user.
 */
export function standingOf(state: BrainState, agent: Agent): AgentState | "stopped" | "waiting" {
  if (agent.state !== "running") return agent.state;
  const isHeadless = state.setup.driver === "headless";
  // A failure that stops a headless run lets its other workers finish.
  if (state.stop) return agent.task && isHeadless && state.stop.status === "failed" ? "running" : "stopped";
  const { kind } = nextMove(state);
  if (kind === "give-up") return "stopped";
  return isHeadless && (kind === "ask" || kind === "pause") ? "waiting" : "running";
}

export function roleOf(state: BrainState, { task }: Agent): string {
  return task ? `${task.name} ${oneLine(task.title, TITLE_LENGTH)}`.trim() : wordingOf(state).brain;
}

/** The file in which the agent's work is told, once there is one. */
export function reportOf(agent: Agent): string | undefined {
  if (!agent.task) return agent.state === "done" ? FINAL_FILE : undefined;
  return agent.task.end && agent.task.workers.at(-1) === agent ? reportFile(agent.task) : undefined;
}

/** The whole roster. It has four states, so an agent that is stopped or waits for the user reads as blocked. */
export function rosterTable(state: BrainState): string {
  const { columns, states: four } = wordingOf(state);
  const states = { ...four, stopped: four.failed, waiting: four.failed };
  const rows = inRosterOrder(state).map((agent) => [
    String(agent.number),
    roleOf(state, agent),
    agent.model,
    states[standingOf(state, agent)],
    clockTime(agent.startedAt),
    agent.endedAt ? clockTime(agent.endedAt) : "-",
    reportOf(agent) ?? "-",
  ]);
  return table([columns, ...rows]);
}
