import { stretchOf } from "./conversation/stretch.ts";
import { type RunState, stepOf } from "./engine/state.ts";

/** The tool steps that may have done some or all of their work, though the run never heard how they ended. */
export function cutOffCommands(state: RunState): string[] {
  const begun = [...state.steps].filter(([, { status, cutOff }]) => cutOff || status === "running").map(([id]) => id);
  // A conversation's model is given the steps that follow too, and reports on them only at the end.
  const given = state.setup.driver === "conversation" ? stretchOf({ ...state, active: new Set(begun) }) : begun;
  return given.filter((id) => stepOf(state, id).kind === "tool");
}

export function describeCutOff(ids: string[]): string {
  return `The command of ${ids.join(", ")} was cut off, and may have done part of its work`;
}
