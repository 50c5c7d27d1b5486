// What memory holds, by kind of row. A key may be added as an optional one; any other change needs a migration.
import * as v from "valibot";
import type { Bookmark } from "../hosts/conversation.ts";
import { asObject } from "../system/json.ts";
import {
  fromStored,
  type Invocation,
  type StoredInvocation,
  StoredInvocationSchema,
  toStored,
} from "../turns/evidence.ts";
import { HOST_NAMES } from "../turns/turn.ts";

const flag = v.exactOptional(v.literal(true));

/** The pattern number under which invocations that count towards none are filed. */
export const NO_PATTERN = 0;

export const DecisionSchema = v.object({
  outcome: v.picklist(["crystallized", "declined", "restored"]),
  at: v.string(),
  /** For an accepted pattern: the workflow's name, and where it was written. */
  workflow: v.exactOptional(v.string()),
  path: v.exactOptional(v.string()),
});

const QuoteSchema = v.object({ turn: v.string(), date: v.string(), text: v.string() });

/** A rule of a draft, with the words that it rests on. */
const RuleSchema = v.object({
  text: v.string(),
  /** A `remark` was made once, and is no standing order or correction. */
  basis: v.picklist(["repeated", "standing", "correction", "remark"]),
  times: v.number(),
  quotes: v.array(QuoteSchema),
});

/** What is known of a rule for every conversation, beside its line in a rules file. */
const RuleRecordSchema = v.object({
  /** Empty once the words of a declined one have been forgotten. */
  text: v.string(),
  /** A guess is `superseded` once a model has read its turns. */
  status: v.picklist(["proposed", "accepted", "declined", "removed", "superseded"]),
  quotes: v.array(QuoteSchema),
  /** The id of the rule that it would take the place of. */
  replaces: v.exactOptional(v.string()),
  /** The words of the failing command that it warns of. */
  command: v.exactOptional(v.array(v.string())),
  /** Where a removed one was, and its check as JSON. */
  scope: v.exactOptional(v.picklist(["user", "shared", "project"])),
  check: v.exactOptional(v.string()),
});

/** What a model wrote about a pattern, as far as the evidence bore it out. */
const LearnedSchema = v.object({
  name: v.string(),
  description: v.string(),
  turns: v.array(v.string()),
  triggers: v.array(v.string()),
  steps: v.array(v.object({
    id: v.string(),
    text: v.string(),
    commands: v.array(v.string()),
    optional: v.boolean(),
    agent: v.exactOptional(v.string()),
  })),
  rules: v.array(RuleSchema),
});

/** What drafting a ready pattern showed. Lists and announcements go by it, and it can always be made again. */
const VerdictSchema = v.object({
  version: v.number(),
  /** How often a turn has joined the pattern, grown or left it since. */
  changes: v.number(),
  name: v.string(),
  /** Why it is not worth proposing. */
  objection: v.exactOptional(v.picklist(["scripted", "mixed", "broad", "empty"])),
  /** Roughly, the sentences that would not have been typed and the model calls that would not have been made. */
  spared: v.number(),
  triggers: v.array(v.string()),
  negKeywords: v.array(v.string()),
  /** The first of its rules, each with a turn that it quotes. */
  rules: v.array(v.object({ text: v.string(), turn: v.string() })),
});

/** A group of invocations taken to be one routine. The figures are over its undrained ones, unless they say total. */
const PatternSchema = v.object({
  id: v.number(),
  count: v.number(),
  total: v.number(),
  automated: v.number(),
  headless: v.optional(v.number(), 0),
  remembered: v.number(),
  decisions: v.array(DecisionSchema),
  /** Its count when it was last announced to a person. */
  announced: v.exactOptional(v.number()),
  verdict: v.exactOptional(VerdictSchema),
  /** Set once it has become part of another pattern, and has no invocations of its own. */
  mergedInto: v.exactOptional(v.number()),
  learned: v.exactOptional(LearnedSchema),
  /** Set once the user has turned down a model's version of the plain workflow that it became. */
  keptPlain: flag,
});

/** Where an invocation's row is, or that it must never have one again. */
const LocationSchema = v.union([
  v.object({
    pattern: v.number(),
    timestamp: v.string(),
    /** What was said after it has been forgotten, and is not to be stored with it again. */
    withoutAfterwards: flag,
  }),
  v.object({ forgotten: v.literal(true) }),
]);

/** What `mo learn` found in the background, or why it failed. */
const LessonSchema = v.object({
  rules: v.array(v.string()),
  patterns: v.array(v.number()),
  failure: v.exactOptional(v.string()),
  /** What to say of `auto_learn` with it. */
  automatic: v.exactOptional(v.picklist(["mention", "ran", "stopped"])),
});

/** The one row about a project as a whole. */
const HeadSchema = v.object({
  nextPattern: v.number(),
  /** Patterns that may be worth announcing, most recently changed last. */
  due: v.array(v.number()),
  /** Patterns with turns enough that wait for `mo learn`, and how many did when the user last heard of it. */
  waiting: v.exactOptional(v.array(v.number())),
  waitingTold: v.exactOptional(v.number()),
  /** The turns recorded since a model last read the project's history. */
  unlearned: v.exactOptional(v.number()),
  /** That count when a model last read it, or the user last said that none should. */
  unlearnedWhenAsked: v.exactOptional(v.number()),
  /** It stays until a conversation has been told. */
  lesson: v.exactOptional(LessonSchema),
  /** Turns in these periods were forgotten, and are never recorded again. */
  forgotten: v.array(v.object({ from: v.string(), to: v.string() })),
});

/** A turn as grouping sees it. Its words and its work are each joined by tabs. */
export type Sample = [id: string, words: string, work: string, conversation: string, minute: number, isReply: 0 | 1];

/** A pattern that new turns are compared with. One without samples is to be sampled again from its turns. */
export interface LiveGroup {
  id: number;
  size: number;
  samples: Sample[];
}

function isSample(value: unknown): value is Sample {
  return Array.isArray(value) && value.length === 6 && typeof value[0] === "string" && typeof value[1] === "string" &&
    typeof value[2] === "string" && typeof value[3] === "string" && typeof value[4] === "number" &&
    (value[5] === 0 || value[5] === 1);
}

/** Written out, since every Stop hook checks hundreds of these, and a schema would copy each. */
function isLiveGroup(value: unknown): value is LiveGroup {
  const { id, size, samples } = asObject(value);
  return typeof id === "number" && typeof size === "number" && Array.isArray(samples) && samples.every(isSample);
}

/** What has been shown in one conversation. */
const ShownSchema = v.object({
  /** The pattern that was last put to the user, or none. A bare `mo yes` means it, unless there are `rules`. */
  pattern: v.number(),
  /** Tells the model's draft that it had then from a later one. */
  draft: v.exactOptional(v.string()),
  /** The ids of the rules that were put to them since. */
  rules: v.exactOptional(v.array(v.string())),
  /** Set if the last question was whether to pay for `mo learn`. */
  learn: flag,
  announced: flag,
  /** Nobody was watching when it was asked. */
  unattended: flag,
  /** The size of the transcript then. */
  size: v.exactOptional(v.number()),
});

/** The facts are the transcript reader's own, and all optional. */
const BookmarkSchema = v.looseObject({ offset: v.number(), line: v.number(), facts: v.looseObject({}) });

/** How far a transcript has been read. */
const CursorSchema = v.object({
  /** The start of the first turn that could still grow. */
  bookmark: v.custom<Bookmark>((value) => v.is(BookmarkSchema, value)),
  /** A hash of the text there, which no longer holds if the file was rewritten. */
  check: v.string(),
  /** The file's size and time when `scan` last read it to its end. */
  scanned: v.exactOptional(v.string()),
  project: v.string(),
  /** The version of the reader that read it from its start. */
  reader: v.number(),
});

/** A turn that came close to joining these patterns, for the judge to look at. */
const JudgeCaseSchema = v.object({
  projectId: v.string(),
  turnId: v.string(),
  candidates: v.array(v.number()),
  host: v.picklist(HOST_NAMES),
});

/** The calls that `auto_learn` has made, in all projects together. */
const AutoLearnSchema = v.object({
  calls: v.number(),
  tokens: v.number(),
  /** Of the calls whose host names a price. */
  costUsd: v.number(),
  lastCallAt: v.exactOptional(v.string()),
  /** Those in a row that have not succeeded. */
  failures: v.number(),
  /** Whether the user has been told that there is such a setting. */
  mentioned: flag,
});

/** A row's key is `p/PROJECT/KIND/NAME`, or `KIND/NAME` if it belongs to no project. */
const SCHEMAS = {
  turn: StoredInvocationSchema,
  pattern: PatternSchema,
  rule: RuleRecordSchema,
  head: HeadSchema,
  seen: LocationSchema,
  signature: v.number(),
  live: v.custom<LiveGroup[]>((value) => Array.isArray(value) && value.every(isLiveGroup)),
  shown: ShownSchema,
  cursor: CursorSchema,
  judge: v.object({ day: v.string(), calls: v.number(), queue: v.array(JudgeCaseSchema) }),
  auto_learn: AutoLearnSchema,
};

export type Kind = keyof typeof SCHEMAS;
export type Value<K extends Kind> = K extends "turn" ? Invocation : v.InferOutput<typeof SCHEMAS[K]>;

export type Decision = v.InferOutput<typeof DecisionSchema>;
export type Rule = v.InferOutput<typeof RuleSchema>;
export type Quote = v.InferOutput<typeof QuoteSchema>;
export type RuleRecord = Value<"rule">;
export type Learned = v.InferOutput<typeof LearnedSchema>;
export type Verdict = v.InferOutput<typeof VerdictSchema>;
export type Pattern = Value<"pattern">;
export type Location = Value<"seen">;
export type Head = Value<"head">;
export type Shown = Value<"shown">;
export type Cursor = Value<"cursor">;
export type JudgeCase = v.InferOutput<typeof JudgeCaseSchema>;
export type JudgeState = Value<"judge">;
export type AutoLearnState = Value<"auto_learn">;

/** A rule that the user has removed is not proposed again either. */
export function isRefused({ status }: RuleRecord): boolean {
  return status === "declined" || status === "removed";
}

/** The words of each rule that the user declined or removed, unless they have been erased. */
export function refusedRules(records: Map<string, RuleRecord>): string[] {
  return [...records.values()].flatMap((record) => isRefused(record) && record.text || []);
}

/** A key and its value as JSON. The empty value deletes the key. */
export type Row = [key: string, json: string];

export function splitKey(key: string): { project: string | undefined; kind: string } {
  const [first = "", project, kind = ""] = key.split("/", 3);
  return first === "p" ? { project, kind } : { project: undefined, kind: first };
}

/** The value with its known keys in their order. @throws if it does not fit the row's kind. */
export function parseValue(key: string, value: unknown): unknown {
  const { kind } = splitKey(key);
  if (!Object.hasOwn(SCHEMAS, kind)) throw new TypeError(`Cannot store "${key}": there is no such kind of row`);
  const { output, issues } = v.safeParse(SCHEMAS[kind as Kind], value);
  if (!issues) return output;
  throw new TypeError(`Cannot store "${key}": its ${v.getDotPath(issues[0]) ?? "value"} is malformed`);
}

/** A row's value as the rest of mo sees it. @throws if it is malformed. */
export function decodeRow([key, json]: Row): unknown {
  const value = parseValue(key, JSON.parse(json));
  return splitKey(key).kind === "turn" ? fromStored(value as StoredInvocation) : value;
}

/** The way back, with nothing checked yet. */
export function storedForm(key: string, value: unknown): unknown {
  return value && splitKey(key).kind === "turn" ? toStored(value as Invocation) : value;
}
