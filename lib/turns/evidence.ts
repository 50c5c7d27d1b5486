// The one shape of a stored turn, which memory and exports share. A key may be added only as an optional one, since
// turns that were stored earlier lack it. The prompt hook imports only the types.
import * as v from "valibot";
import { HOST_NAMES } from "./turn.ts";

/** Raised whenever the same transcript would give a fuller or truer turn, so that `scan` reads it again. */
export const READER_VERSION = 2;

const text = v.exactOptional(v.string());
const flag = v.exactOptional(v.literal(true));
const count = v.pipe(v.number(), v.minValue(0));
const index = v.pipe(count, v.integer());

/** One thing that the model did, described the same way on every host. A shell line may do several. */
export const CallSchema = v.object({
  /** `Read`, `Search`, `Edit`, `Explore`, `Agent`, `Skill(name)`, `server.tool`, `git commit`, `test` and so on. */
  action: v.pipe(v.string(), v.nonEmpty()),
  /** Calls of one turn with the same number ran in parallel. */
  batch: v.number(),
  /** The simple command that did it, without the filters after it. */
  command: text,
  file: text,
  /** For a subagent: its type, its model if one was named, and its task in a few words. */
  agent: v.exactOptional(v.object({ type: v.string(), model: text, task: text })),
  /** Which of the turn's `uses` it was part of. That one has the outcome. */
  use: v.exactOptional(index),
  /** Its line succeeded, and could not have done so without it. */
  passed: flag,
  /** Only from reader 1, which put it on the last command of a failed line, whichever was at fault. */
  failed: flag,
});

/** One tool call as the host made it: for the shell, a whole line. */
export const ToolUseSchema = v.object({
  /** What it set out to do, in order. A line such as `source .env` has none. */
  actions: v.array(v.string()),
  /** The whole shell line, less long inline text. */
  command: text,
  /** Where the line started, from the turn's folder, if not there. */
  folder: text,
  file: text,
  /** `unknown` proves no pass: a pipe hid the status, the command went to the background, or no result was logged. */
  outcome: v.picklist(["ok", "failed", "denied", "interrupted", "unknown"]),
  /** The line of output that names the cause. An `unknown` use has one if its output plainly shows a failure. */
  error: text,
});

/** Something that the person said while the turn was under way. */
const RemarkSchema = v.object({
  /** Typed as the model worked; given with a refused call; an answer to the model; or a go-ahead or retry. */
  kind: v.picklist(["steering", "denial", "answer", "follow_up"]),
  text: v.string(),
  /** How many of the turn's `uses` came before it. */
  after: index,
  /** What an answer replies to. These are the model's words, not the person's. */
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
export const InvocationSchema = v.object({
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
  /** The id of the stored turn before it in its conversation. */
  previous: text,
  /** A very long one keeps its start and its end. */
  prompt: v.string(),
  signature: v.string(),
  /** Of a long turn, a sample that shows every action. */
  calls: v.array(CallSchema),
  /** In order. A long turn keeps every failure with what was tried next, and leaves out routine uses and repeats. */
  uses: v.exactOptional(v.array(ToolUseSchema)),
  remarks: v.exactOptional(v.array(RemarkSchema)),
  /** The person's next few prompts, however slight, up to the first that is stored as a turn of its own. */
  afterwards: v.exactOptional(v.array(v.string())),
  effort: v.exactOptional(EffortSchema),
  /** Set if `record` or a marker gave the signature, in place of the tool calls. */
  declared: flag,
  family: text,
  intent: text,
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

export type Call = v.InferOutput<typeof CallSchema>;
export type ToolUse = v.InferOutput<typeof ToolUseSchema>;
export type Outcome = ToolUse["outcome"];
export type Remark = v.InferOutput<typeof RemarkSchema>;
export type Effort = v.InferOutput<typeof EffortSchema>;
export type ObservedRun = v.InferOutput<typeof ObservedRunSchema>;
export type ObservedStep = ObservedRun["steps"][number];
export type Invocation = v.InferOutput<typeof InvocationSchema>;
