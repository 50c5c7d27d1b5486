// What memory holds. These shapes are stored, so a change to one needs a new format and a migration.
import type { Bookmark } from "../hosts/conversation.ts";
import type { Period } from "../system/pauses.ts";
import type { Offer } from "../turns/tags.ts";
import type { Call, HostName } from "../turns/turn.ts";

/** What a turn cost, its subagents included. */
export interface Effort {
  toolCalls: number;
  failures: number;
  tokens: number;
  durationMs: number;
}

/** One recorded turn, or one `mo record`. All its text is redacted. */
export interface Invocation {
  id: string;
  timestamp: string;
  /** Where it was read. One from `record` or from another machine has neither. */
  transcript?: string;
  line?: number;
  prompt: string;
  signature: string;
  calls: Call[];
  effort?: Effort;
  /** Set if `record` or a marker gave the signature, in place of the tool calls. */
  declared?: true;
  family?: string;
  intent?: string;
  offer?: Offer;
  /** The workflow that was run. Such a turn is not ad hoc, and counts towards no pattern. */
  matched?: string;
  /** Logged, but not counted. */
  trivial?: true;
  /** A slash command or the host did the work. */
  automated?: true;
  /** The user asked for it to be remembered. */
  remembered?: true;
  /** The time of the decision that drained it. */
  drained?: string;
}

export interface Decision {
  outcome: "crystallized" | "declined" | "restored";
  at: string;
  /** For an accepted pattern: the workflow's name, and where it was written. */
  workflow?: string;
  path?: string;
}

/** A group of invocations taken to be one routine. The figures are over its undrained ones, unless they say total. */
export interface Pattern {
  id: number;
  count: number;
  total: number;
  automated: number;
  remembered: number;
  decisions: Decision[];
  /** Its count when it was last announced to a person. */
  announced?: number;
  /** Set once it has become part of another pattern, and has no invocations of its own. */
  mergedInto?: number;
}

/** The pattern number under which invocations that count towards none are filed. */
export const NO_PATTERN = 0;

/** Where an invocation is filed, and how much of its turn had been read. */
export type Filing =
  | { pattern: number; timestamp: string; extent: number }
  | { forgotten: true };

export interface ProjectRecord {
  nextPattern: number;
  /** The time of the latest turn that has been read. */
  latest?: string;
  /** Patterns that may be worth announcing, most recent last. */
  due: number[];
  /** Turns in these periods were forgotten, and are never recorded again. */
  forgotten: Period[];
}

/** A turn as grouping sees it. Its words and its deeds are each joined by tabs. */
export type Sample = [id: string, words: string, deeds: string, conversation: string, minute: number, isReply: 0 | 1];

/** A pattern that new turns are compared with. */
export interface LiveGroup {
  id: number;
  size: number;
  samples: Sample[];
}

/** How far a transcript has been read. */
export interface Cursor {
  /** The start of the first turn that could still grow. */
  bookmark: Bookmark;
  /** A hash of the text there, which no longer holds if the file was rewritten. */
  check: string;
  /** The file's size and time when `scan` last read it to its end. */
  scanned?: string;
  project: string;
}

/** What has been shown in one conversation. */
export interface Talk {
  /** The pattern that a bare `mo yes` means. */
  pattern: number;
  announced?: true;
}

/** A turn that came close to joining these patterns, for the judge to look at. */
export interface JudgeCase {
  projectId: string;
  turnId: string;
  candidates: number[];
  host: HostName;
}

export interface JudgeState {
  day: string;
  calls: number;
  queue: JudgeCase[];
}
