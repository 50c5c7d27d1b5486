// What memory holds. These shapes are stored, so a change to one needs a new format and a migration.
import type { Bookmark } from "../hosts/conversation.ts";
import type { Period } from "../system/pauses.ts";
import type { HostName } from "../turns/turn.ts";

export type { Effort, Invocation } from "../turns/evidence.ts";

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
