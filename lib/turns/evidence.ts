// The one shape of a stored turn, which memory and exports share. A key may be added only as an optional one, since
// turns that were stored earlier lack it. The prompt hook imports only the types.
import * as v from "valibot";
import { flattenCalls, nestCalls, StoredCallSchema, StoredOperationSchema } from "./stored_calls.ts";
import type { ToolCall } from "./tool_call.ts";
import { HOST_NAMES } from "./turn.ts";

/** Raised whenever the same transcript would give a fuller or truer turn, so that `scan` reads it again. */
export const READER_VERSION = 6;

const text = v.exactOptional(v.string());
const flag = v.exactOptional(v.literal(true));
const count = v.pipe(v.number(), v.minValue(0));
const index = v.pipe(count, v.integer());

const RemarkSchema = v.object({
  kind: v.picklist(["steering", "denial", "answer", "follow_up"]),
  text: v.string(),
  after: index,
  question: text,
});

/** What a turn cost, its subagents included. */
const EffortSchema = v.object({
  toolCalls: count,
  failures: count,
  tokens: count,
  durationMs: count,
  modelCalls: v.exactOptional(count),
});

/** How a turn went through the workflow that it was offered, as its tool calls show. */
const ObservedRunSchema = v.object({
  /** A hash of the steps as they were written then. */
  version: v.string(),
  steps: v.array(v.object({
    id: v.string(),
    state: v.picklist(["succeeded", "failed", "missed", "skipped", "unverified"]),
    /** The error of a failed step, or why another is in its state where that is not plain. */
    note: text,
  })),
  /** The missed steps that the user was told of. They stay here if the model then does them. */
  caught: v.exactOptional(v.array(v.string())),
});

/** One recorded turn, or one `mo record`. All its text is redacted, and an empty list of evidence is left out. */
export const StoredInvocationSchema = v.object({
  id: v.string(),
  timestamp: v.string(),
  /** Where it was read. One from `record` or from another machine has neither. */
  transcript: text,
  line: v.exactOptional(index),
  /** The `READER_VERSION` that read it. Without one it is from reader 1 or `record`, and has no evidence. */
  reader: v.exactOptional(index),
  host: v.exactOptional(v.picklist(HOST_NAMES)),
  /** Where it was typed, from the project's root and with forward slashes, if not at the root. */
  folder: text,
  /** The id of the stored turn before it in its conversation, passing over `slight` ones. */
  previous: text,
  /** A very long one keeps its start and its end. */
  prompt: v.string(),
  signature: v.string(),
  calls: v.array(StoredOperationSchema),
  uses: v.exactOptional(v.array(StoredCallSchema)),
  remarks: v.exactOptional(v.array(RemarkSchema)),
  /** The person's next few prompts, however slight, up to the first whose turn is not `slight`. */
  afterwards: v.exactOptional(v.array(v.string())),
  effort: v.exactOptional(EffortSchema),
  /** Set if `record` or a marker gave the signature, in place of the tool calls. */
  declared: flag,
  family: text,
  intent: text,
  /** A hash of each rule that the conversation had been handed by then, and the bytes of all its briefings. */
  briefings: v.exactOptional(v.object({ rules: v.array(v.string()), size: count })),
  /** The workflow that the prompt hook put before the model, and whether it is the user's own and no starter. */
  offer: v.exactOptional(v.object({
    workflow: v.string(),
    own: v.boolean(),
    /** The bytes of text that it took. */
    size: v.exactOptional(count),
    /** A hash of each rule that it held. */
    rules: v.exactOptional(v.array(v.string())),
  })),
  /** Set if the model followed that workflow by itself, with no `mo step`. The workflow is then `matched`. */
  run: v.exactOptional(ObservedRunSchema),
  /** The workflow that was run. Such a turn is not ad hoc, and counts towards no pattern. */
  matched: text,
  /** Logged, but not counted. */
  trivial: flag,
  /** Kept only for what the person said. Such a turn is also `trivial`, and is in no figure. */
  slight: flag,
  /** It was undone, or proved to be part of the request before it. Such a turn is also `trivial`, for good. */
  withdrawn: flag,
  /** A slash command or the host did the work, or a program wrote the prompt. */
  automated: flag,
  /** Its prompt was sent with nobody at the keyboard, as by a script that runs the host. */
  headless: flag,
  /** The user asked for it to be remembered. */
  remembered: flag,
  /** The time of the decision that drained it. */
  drained: text,
});

export type Effort = v.InferOutput<typeof EffortSchema>;
export type ObservedRun = v.InferOutput<typeof ObservedRunSchema>;
export type ObservedStep = ObservedRun["steps"][number];
export type StoredInvocation = v.InferOutput<typeof StoredInvocationSchema>;

/** A turn as memory gives it. */
export type Invocation = Omit<StoredInvocation, "calls" | "uses"> & { calls: ToolCall[] };

export function fromStored({ calls, uses, ...turn }: StoredInvocation): Invocation {
  return { ...turn, calls: nestCalls(calls, uses) };
}

export function toStored(turn: Invocation): StoredInvocation {
  return { ...turn, ...flattenCalls(turn.calls) };
}
