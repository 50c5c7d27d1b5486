import { isAgent } from "./action_kinds.ts";
import { operationsOf, type PlacedOperation, type ToolCall } from "./tool_call.ts";

/** The signature of a turn without tool calls. It says nothing, so it never makes or joins a pattern. */
export const PLACEHOLDER_SIGNATURE = "agent";

const ARROW = " → ";
const MAX_PHASES = 40;

/** The actions of each batch of parallel calls, in order. */
function phasesOf(operations: PlacedOperation[]): string[][] {
  const phases: string[][] = [];
  operations.forEach(({ action, batch }, i) => {
    if (batch === operations[i - 1]?.batch) phases.at(-1)?.push(action);
    else phases.push([action]);
  });
  return phases;
}

/** The shape of a turn, such as `Read|Search → Edit → test`. Agents other than Explore all appear as `Agent`. */
export function signatureOf(calls: ToolCall[]): string {
  const shown = (action: string): string => isAgent(action) && action !== "Explore" ? "Agent" : action;
  const phases = phasesOf(operationsOf({ calls })).map((phase) => phase.map(shown).sort().join("|"));
  if (phases.length > MAX_PHASES) phases.splice(MAX_PHASES / 2, phases.length - MAX_PHASES, "…");
  return phases.join(ARROW) || PLACEHOLDER_SIGNATURE;
}

/** The phases of a signature as anyone may have typed it. */
export function parseSignature(signature: string): string[][] {
  return signature.split(/→|->/).map((phase) => phase.split("|").map((name) => name.trim()).filter(Boolean))
    .filter((phase) => phase.length > 0);
}

/** A signature with its arrows and spaces in the standard form. */
export function tidySignature(signature: string): string {
  return parseSignature(signature).map((phase) => phase.join("|")).join(ARROW);
}

/** Equal for equal signatures: arrows, letter case, the order of parallel calls and `generate` for `agent` aside. */
export function signatureKey(signature: string): string {
  return parseSignature(signature.toLowerCase())
    .map((phase) => phase.map((name) => name === "generate" ? "agent" : name).sort().join("|")).join(">");
}

/** A signature for reading, with repeats of a phase and within one shown once. */
export function briefSignature(signature: string): string {
  const phases = parseSignature(signature).map((phase) => [...new Set(phase)].join("|"));
  return phases.filter((phase, i) => phase !== phases[i - 1]).join(ARROW);
}
