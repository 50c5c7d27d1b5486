// Makes a turn fit to be stored and shown: no secret, no control character, and no text longer than it is of use.
import { clip, printable } from "../text/printable.ts";
import { redact, redactSaid } from "../text/redact.ts";
import type { Invocation, ObservedRun } from "./evidence.ts";
import { withWords } from "./stored_calls.ts";
import { mainOperations, type Operation, type ToolCall } from "./tool_call.ts";
import type { Remark } from "./turn.ts";

/** A longer prompt keeps this much of its start and of its end, where a pasted template has its rules. */
const PROMPT_START = 5000;
const PROMPT_END = 3000;
const GAP = "\n…\n";
const MAX_SAID = 1000;
/** Secrets are looked for this far past a text's limit, so that none is cut in half first. */
const OVERSHOOT = 400;
/** Likewise on both sides of the gap in a long prompt, where the secret may be a whole key file. */
const GAP_OVERSHOOT = 8000;

type Redactor = (text: string) => string;

const cleaned = (text: string, hide: Redactor): string => hide(printable(text)).toWellFormed();

/** Text with no secret and no control character, and no longer than `limit`. */
export function storable(text: string, limit: number, hide: Redactor = redact): string {
  const clean = cleaned(text.slice(0, limit + OVERSHOOT), hide);
  if (text.length <= limit + OVERSHOOT) return clip(clean, limit);
  // Redaction shortens a text, which can bring into view a last word that was cut too short to be recognised.
  let end = clean.length;
  while (end > Math.max(0, clean.length - OVERSHOOT) && clean[end - 1] !== " " && clean.charCodeAt(end - 1) < 128) {
    end--;
  }
  return clip(`${clean.slice(0, end)}…`, limit);
}

/** Both ends of a text, less the words that the cuts go through, since half a secret is not recognised. */
function endsOf(text: string, start: number, end: number): string {
  if (text.length <= start + end) return text;
  return text.slice(0, start).replace(/(?<![!-~])[!-~]{1,400}$/, "") + GAP +
    text.slice(-end).replace(/^[!-~]{1,400}/, "");
}

function storablePrompt(prompt: string): string {
  const text = cleaned(endsOf(prompt, PROMPT_START + GAP_OVERSHOOT, PROMPT_END + GAP_OVERSHOOT), redactSaid);
  if (text.length <= PROMPT_START + GAP.length + PROMPT_END) return text;
  return (text.slice(0, PROMPT_START) + GAP + text.slice(-PROMPT_END)).toWellFormed();
}

function storableName(text: string): string {
  return /^[\w ().|:-]{1,30}$/.test(text) && !/[\w-]{16}/.test(text) ? text : storable(text, 60).replace(/\s+/g, " ");
}

/** A copy with each of these texts made storable within its limit, or left out if it is empty. */
function withStorable<T extends object>(record: T, limits: { [Key in keyof T]?: number }): T {
  const copy = { ...record } as Record<string, unknown>;
  for (const [key, limit] of Object.entries(limits)) {
    if (copy[key]) copy[key] = storable(`${copy[key]}`, Number(limit));
    else if (key in copy) delete copy[key];
  }
  return copy as T;
}

function storableOperation({ action, command, file, agent, batch, result }: Operation): Operation {
  const operation: Operation = { action: storableName(action) };
  if (command) operation.command = storable(command, 400);
  if (file) operation.file = storable(file, 200);
  if (agent) operation.agent = { ...withStorable(agent, { model: 60, task: 100 }), type: storableName(agent.type) };
  if (batch !== undefined) operation.batch = batch;
  if (result) operation.result = result;
  return withWords(operation);
}

export function storableCall(call: ToolCall): ToolCall {
  const { logged: _, ...kept } = call;
  const texts = withStorable(kept, { commandLine: 1000, folder: 200, error: 300 });
  return { ...texts, operations: mainOperations(call).map(storableOperation) };
}

export function storableRemark(remark: Remark): Remark {
  const text = storable(remark.text, MAX_SAID, (said) => redactSaid(said, remark.question));
  return { ...withStorable(remark, { question: 400 }), text };
}

export function storableSaid(text: string): string {
  return storable(text, MAX_SAID, redactSaid);
}

function storableOffer({ workflow, own, size, rules }: Required<Invocation>["offer"]): Required<Invocation>["offer"] {
  return { workflow: storable(workflow, 80), own, ...(size && { size }), ...(rules?.length && { rules }) };
}

export function storableRun({ steps, caught, version }: ObservedRun): ObservedRun {
  return {
    version: storableName(version),
    steps: steps.map((step) => ({ ...withStorable(step, { note: 300 }), id: storableName(step.id) })),
    ...(caught?.length && { caught: caught.map(storableName) }),
  };
}

/** The turn with all its text redacted and clipped, whether it comes from a transcript or from another machine. */
export function storableTurn(turn: Invocation): Invocation {
  const { remarks, afterwards, offer, run, ...rest } = turn;
  return {
    ...withStorable(rest, { folder: 200, family: 80, intent: 300, matched: 80 }),
    prompt: storablePrompt(turn.prompt),
    signature: storable(turn.signature, 600),
    calls: turn.calls.map(storableCall),
    ...(remarks?.length && { remarks: remarks.map(storableRemark) }),
    ...(afterwards?.length && { afterwards: afterwards.map(storableSaid) }),
    ...(offer && { offer: storableOffer(offer) }),
    ...(run && { run: storableRun(run) }),
  };
}
