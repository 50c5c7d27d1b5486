// Tells a person's words from what hosts, wrappers and other programs write in their place or around them.
import { shortHash } from "../system/hash.ts";
import { memoized } from "../system/memo.ts";
import { leadingBlock, PASTE_TAG } from "../text/own_words.ts";

const WRAPPER =
  /<(system[-_](?:instruction|reminder)|ide_[a-z_]{1,30}|environment_context|user_instructions)\b[^<>]{0,200}>/;
const EARLY_HEADING = "## My request for Codex:";
const REQUEST_HEADING = /^#{1,3} My request(?: for [\w ]{1,20})?:/gm;

const NOTE_TAGS = "task-notification|agent-message|teammate-message|channel|tick|hook_prompt|turn_aborted|skill|" +
  "subagent_notification|user_shell_command|user_action|local-command-[a-z]+|bash-[a-z]+|mo-task";
const HOST_NOTE = new RegExp(
  `^(?:<(?:${NOTE_TAGS})[\\s/>]|\\[Request interrupted by user|This session is being continued from a previous|` +
    "Stop hook feedback:|Caveat: The messages below|Another Claude session sent a message|# AGENTS\\.md instructions)",
);

/** A tag that is named after something that happened is no wrapper: what follows it is the program's too. */
const EVENT_TAG = /^<[\w:-]{1,40}[-_:](?:task|event|notification|message|trigger|job|run|alert|wakeup)(?:\s|\/?>)/;

/** An attribute that only a page's markup has, as in `<chat-message class="own">` or `<v-alert :type="kind">`. */
const PAGE_ATTRIBUTE = /^<[^<>]{0,1000}\s(?:class|style|slot|v-[a-z]+|[:@*[(][\w.-]+[\])]?)=/;

/** Whether a text opens with a person's markup: a sentence goes on from its first tag or block, in the same line. */
function speaksOfTag(text: string): boolean {
  if (!text.startsWith("<")) return false;
  const rest = leadingBlock(text)?.rest ?? text.slice(text.indexOf(">") + 1);
  return /^(?:,? {1,3}[^\s<]|[\u3040-\ud7af])/.test(rest) || PAGE_ATTRIBUTE.test(text);
}

const isNote = (text: string): boolean => HOST_NOTE.test(text) && !speaksOfTag(text);

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** Stored ids are made from this text, so its results must never change. Further cleaning goes in `cleanPrompt`. */
function unwrap(raw: string): string {
  const command = /^\s*<command-(?:name|message)>/.test(raw) && between(raw, "command-name");
  if (command) return `/${command.replace(/^\//, "")} ${between(raw, "command-args") ?? ""}`.trim();
  const request = raw.indexOf(EARLY_HEADING);
  let rest = request < 0 ? raw : raw.slice(request + EARLY_HEADING.length);
  let kept = "";
  for (let found = WRAPPER.exec(rest); found; found = WRAPPER.exec(rest)) {
    const closing = `</${found[1]}>`;
    const end = rest.indexOf(closing, found.index);
    if (end < 0) break;
    kept += rest.slice(0, found.index);
    rest = rest.slice(end + closing.length);
  }
  return (kept + rest).trim();
}

/** Several questions are asked of each prompt in a row, and one may be many megabytes long. */
const withoutKnownWrappers = memoized(1, unwrap);

/** The id of the turn that a prompt opens. `place` is what the host knows the prompt by. */
export function turnId(place: string, raw: string): string {
  return shortHash(`${place} ${withoutKnownWrappers(raw)}`);
}

/** No program wraps a prompt in more blocks than this. */
const MAX_BLOCKS = 20;

/** What follows the tagged blocks that a text starts with, as far as `isPassed` says of each. */
function afterBlocks(text: string, isPassed: (name: string, rest: string) => boolean): string {
  for (let i = 0; i < MAX_BLOCKS; i++) {
    const block = leadingBlock(text);
    if (!block || PASTE_TAG.test(block.name) || !isPassed(block.name, block.rest)) break;
    text = block.rest.trimStart();
  }
  return text;
}

function isTagged(text: string): boolean {
  return text.startsWith("<") && ((EVENT_TAG.test(text) && !speaksOfTag(text)) || afterBlocks(text, () => true) === "");
}

/** The prompt as the person typed it. A slash command reads `/name arguments`. */
export function cleanPrompt(raw: string): string {
  const text = withoutKnownWrappers(raw);
  if (!/^[<#]/.test(text) || isNote(text) || isTagged(text)) return text;
  // People write <task> or <div>. Programs join words, and give their blocks lines of their own.
  const rest = afterBlocks(text, (name, rest) => /[-_]/.test(name) && /^[ \t]*\r?\n/.test(rest));
  const heading = rest.startsWith("#") ? [...rest.matchAll(REQUEST_HEADING)].at(-1) : undefined;
  return heading ? rest.slice(heading.index + heading[0].length).trim() : rest;
}

/** Whether the host wrote this about work under way, as with a background task's report. It starts no turn. */
export function isHostNote(raw: string): boolean {
  const text = withoutKnownWrappers(raw);
  if (text === "") return /^\s*<(?:system-reminder|environment_context|user_instructions)/.test(raw);
  return isNote(text);
}

/** Whether no person wrote this: it is a note of the host's, or a program's request, all within tags of any name. */
export function isMachineWritten(raw: string): boolean {
  return isHostNote(raw) || isTagged(withoutKnownWrappers(raw));
}

const COMMAND = /^(?:\/[\w:-]+|\$[a-z][\w:-]+)(?:\s+|$)/;

/** What was typed after a slash command or a named skill. Undefined if the prompt opens with neither. */
export function afterCommand(prompt: string): string | undefined {
  return COMMAND.test(prompt) ? prompt.replace(COMMAND, "") : undefined;
}

/** Whether the prompt hands the work to a slash command, a named skill or the host's own plan mode. */
export function isDirected(prompt: string): boolean {
  return COMMAND.test(prompt) || /^Implement the (?:following plan:|plan\.$)/.test(prompt);
}
