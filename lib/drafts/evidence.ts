// What a draft may rest on: the person's own words, and the commands that ran, with how they ended.
import { withoutPastes } from "../text/own_words.ts";
import type { Invocation } from "../turns/evidence.ts";
import type { ToolCall } from "../turns/tool_call.ts";

/** Something that the person typed. */
export interface Message {
  turn: Invocation;
  /** The request itself, a remark while it was under way, or one of the next prompts. */
  when: "prompt" | "meanwhile" | "after";
  text: string;
}

/** A sentence ends at a line's end, or at a stop that is no part of a file's name or of "e.g.". */
const SENTENCE_END = /\\?\n|(?<=[。！？])|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.|^ *\d+\.)\s+/m;

/** Whether a program wrote the prompt. A slash command's arguments are the person's own. */
export function isByProgram({ automated, prompt }: Invocation): boolean {
  return automated === true && !/^[/$]/.test(prompt);
}

export function messagesOf(turn: Invocation): Message[] {
  const as = (when: Message["when"]) => (text: string): Message => ({ turn, when, text });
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

/** A hidden status proves no pass, but shows that the command is in use here. */
export function ranCleanly({ outcome, error, operations }: ToolCall): boolean {
  if (!outcome) return operations.every(({ result }) => result !== "failed");
  return outcome === "ok" || (outcome === "unknown" && !error);
}
