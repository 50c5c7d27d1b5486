// What a draft may rest on: the person's own words, and the commands that ran, with how they ended.
import { withoutPastes } from "../text/own_words.ts";
import type { Call, Invocation, ToolUse } from "../turns/evidence.ts";
import { OMITTED } from "../turns/shell/actions.ts";
import { type Pipeline, splitCommand, type Word } from "../turns/shell/split.ts";

/** Something that the person typed. */
export interface Saying {
  turn: Invocation;
  /** The request itself, a remark while it was under way, or one of the next prompts. */
  when: "prompt" | "meanwhile" | "after";
  text: string;
}

/** One simple command of a turn. */
export interface Command {
  turn: Invocation;
  action: string;
  words: Word[];
  /** Where it ran, from the project's root. It is undefined outside the project. */
  folder: string | undefined;
  /** False if its line failed, was refused or was cut off, whichever of its commands was at fault. */
  worked: boolean;
}

const WINDOWS_PATH = /(?:^|[\s"=])(?:[A-Za-z]:|[\w.-]+)\\[\w.]/;

/** A sentence ends at a line's end, or at a stop that is no part of a file's name or of "e.g.". */
const SENTENCE_END = /\\?\n|(?<=[。！？])|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.|^ *\d+\.)\s+/m;

/** Tells one conversation from another. A turn from another machine has only its day to go by. */
export function conversationOf({ transcript, timestamp }: Invocation): string {
  return transcript ?? timestamp.slice(0, 10);
}

export function countConversations(turns: Invocation[]): number {
  return new Set(turns.map(conversationOf)).size;
}

/** Whether a program wrote the prompt. A slash command's arguments are the person's own. */
export function isByProgram({ automated, prompt }: Invocation): boolean {
  return automated === true && !/^[/$]/.test(prompt);
}

export function sayingsOf(turn: Invocation): Saying[] {
  const as = (when: Saying["when"]) => (text: string): Saying => ({ turn, when, text });
  return [
    ...isByProgram(turn) ? [] : [turn.prompt].map(as("prompt")),
    ...(turn.remarks ?? []).map(({ text }) => text).map(as("meanwhile")),
    ...(turn.afterwards ?? []).map(as("after")),
  ].filter(({ text }) => text);
}

/** The sentences and list items of a text, pasted ones too. */
export function allSentences(text: string): string[] {
  return text.split(SENTENCE_END).map((part) => part.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").trim()).filter(Boolean);
}

/** The sentences that the person wrote themselves. */
export function ownSentences(text: string): string[] {
  return allSentences(withoutPastes(text));
}

/** The pipelines of a stored command line. */
export function pipelinesOf(line: string): Pipeline[] {
  // To sh, the backslashes of a Windows path are escapes.
  return splitCommand(line.replaceAll(` < ${OMITTED}`, ""), WINDOWS_PATH.test(line) ? "powershell" : "sh");
}

/** A hidden status proves no pass, but shows that the command is in use here. */
export function ranCleanly({ outcome, error }: ToolUse): boolean {
  return outcome === "ok" || (outcome === "unknown" && !error);
}

/** A turn's tool uses. One that an older reader stored has only its commands, and whether each failed. */
export function usesOf({ uses, calls }: Invocation): ToolUse[] {
  return uses ?? calls.map(({ action, command, failed }) => ({
    actions: [action],
    ...(command && { command }),
    outcome: failed ? "failed" : "unknown",
  }));
}

function folderOf(turn: Invocation, target = ""): string | undefined {
  if (/^(?:[/~$]|\w:)|…/.test(target)) return undefined;
  const parts = (turn.folder ?? "").split("/").filter(Boolean);
  for (const part of target.split(/[\\/]/).filter((name) => name && name !== ".")) {
    if (part !== "..") parts.push(part);
    else if (parts.pop() === undefined) return undefined;
  }
  return parts.join("/");
}

/** The shell command behind a call, if it had one. */
export function commandOf(turn: Invocation, { action, command, use, passed, failed }: Call): Command | undefined {
  const [first, second] = pipelinesOf(command ?? "").map(([stage]) => stage?.words ?? []);
  const words = second ?? first;
  if (!words?.length) return undefined;
  const line = use === undefined ? undefined : turn.uses?.[use];
  const folder = folderOf(turn, second ? first?.at(-1)?.value : undefined);
  return { turn, action, words, folder, worked: passed ?? (line ? ranCleanly(line) : !failed) };
}
