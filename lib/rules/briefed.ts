// Which rules and workflows each conversation holds, so that none is sent twice. A note says so, or failing that the transcript.
import type { HostProfile } from "../hosts/host.ts";
import { readJsonObject, sizeOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { isObject } from "../system/json.ts";
import { readTextAt } from "../system/lines.ts";
import { writeNote } from "../system/notes.ts";
import { join } from "../system/path.ts";
import { BRIEFING_TAG } from "../turns/tags.ts";
import { type Briefed, type ListedWorkflow, RULE_REQUEST, ruleLine, workflowLine } from "./briefing.ts";
import type { SavedRule } from "./rule.ts";

/** No more than this of a transcript's end is searched. */
const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

export interface BriefingNote extends Briefed {
  /** The size of the transcript then. The note holds unless there is a compaction after that. */
  size?: number;
  /** Set while no hook would tell of one. */
  isUnhooked?: boolean;
}

function notePath(home: string, conversation: string): string {
  return join(home, "briefed", shortHash(conversation));
}

export function readBriefed(home: string, conversation: string): BriefingNote | undefined {
  const note = readJsonObject(notePath(home, conversation));
  return isObject(note.rules) ? note as unknown as BriefingNote : undefined;
}

export function writeBriefed(home: string, conversation: string, note: BriefingNote): void {
  const path = notePath(home, conversation);
  try {
    // Every conversation and subagent has one, so to look through them all each time would slow its start.
    writeNote(path, JSON.stringify(note), { tidies: path.endsWith("0") });
  } catch {
    // With a read-only home or a full disk, the transcript is searched each time.
  }
}

/** The transcript from an offset on, or from its last compaction if there is one after that. */
export function sinceCompaction(
  transcript: string,
  host: HostProfile,
  from = 0,
): { text: string; isCompacted: boolean } {
  const size = sizeOf(transcript);
  const start = Math.max(from, size - MAX_SEARCHED_BYTES);
  const text = start < size ? readTextAt(transcript, start, size - start) : "";
  const at = text.lastIndexOf(host.compactionMark);
  return { text: text.slice(Math.max(0, at)), isCompacted: at >= 0 };
}

/** Which of these a conversation holds by its transcript, as a subagent does that was forked from its parent. */
export function briefedIn(
  transcript: string,
  host: HostProfile,
  rules: SavedRule[],
  workflows: ListedWorkflow[] = [],
): Briefed {
  const briefings = sinceCompaction(transcript, host).text.split(`<${BRIEFING_TAG}>`).slice(1)
    .map((rest) => rest.slice(0, rest.indexOf(`</${BRIEFING_TAG}>`) + 1)).join("");
  const holds = (text: string): boolean => briefings.includes(JSON.stringify(text).slice(1, -1));
  const held = rules.filter((rule) => holds(`\n${ruleLine(rule)}\n`));
  const listed = workflows.filter((one) => holds(`\n- ${one.name}: `) && holds(`\n${workflowLine(one)}\n`));
  return {
    rules: Object.fromEntries(held.map(({ id, text }) => [id, text])),
    workflows: Object.fromEntries(listed.map((one) => [one.name, workflowLine(one)])),
    isAsked: holds(RULE_REQUEST),
  };
}
