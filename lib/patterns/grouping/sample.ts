import type { Invocation, Sample } from "../../memory/mod.ts";
import { shortHash } from "../../system/hash.ts";
import { oncePerObject } from "../../system/memo.ts";
import { words } from "../../text/words.ts";
import { isLooking } from "../../turns/action_kinds.ts";
import { type Operation, operationsOf } from "../../turns/tool_call.ts";
import { actOf } from "../../workflow/matching/request.ts";
import { isAction, isGeneric } from "../../workflow/matching/word_kinds.ts";
import { MARK } from "./similarity.ts";

/** People say what they want first. What follows is detail, or pasted. */
const PROMPT_START = 80;
const MAX_FILES = 3;

/** In characters. The Stop hook reads the samples of every live group. */
const ROOM = { words: 120, tools: 30, actions: 150, files: 50 };

/** How a prompt opens when it answers the model, or adds to the prompt before. */
const REPLY =
  /^(?:(?:yes|yeah|yup|yep|no|nope|hmm+|oh|also|and|but|actually|so)\b|\d\.|对|對|不对|不對|还有|還有|另外|但是|那)/i;

function packed(terms: string[], room: number): string[] {
  let used = 0;
  return [...new Set(terms)].filter((term) => used + term.length < room && (used += term.length + 1));
}

/** A path says less than its file's name, and a link less than the kind of page that it leads to. */
function plainly(prompt: string): string {
  return prompt.replace(/https?:\/\/[^\s/]+(?:\/[^\s/]+){0,2}/g, " ").replace(/(?<!\S)[@~`]?(?:[\w.-]*\/){2,}/g, " ");
}

function marked(word: string): string {
  return isGeneric(word) ? MARK.common + word : isAction(word) ? MARK.verb + word : word;
}

/** The actions, the tools that they belong to (`gh pr` for `gh pr view`), and the first files changed. */
function workOf(operations: Operation[]): string[] {
  const actions = operations.map(({ action }) => action).filter((action) => action !== "git add");
  const tools = actions.flatMap((action) => /^(?!git |run )(.+) \S+$/.exec(action)?.[1] ?? []);
  const files = operations.flatMap(({ action, file }) =>
    file && !isLooking(action) ? file.replace(/^.*\/|["\\\s]/g, "") : []
  );
  return [
    ...packed(actions, ROOM.actions),
    ...packed(tools.map((tool) => MARK.tool + tool), ROOM.tools),
    ...packed(files.map((file) => MARK.file + file), ROOM.files).slice(0, MAX_FILES),
  ];
}

/** Whether two versions of a turn are alike in all that is sampled, as when only what was said afterwards is new. */
export function hasSameSample(a: Invocation, b: Invocation): boolean {
  const basisOf = ({ reader, prompt, calls, transcript, timestamp }: Invocation): string =>
    JSON.stringify([
      reader,
      prompt,
      operationsOf({ calls }).map(({ action, file }) => [action, file]),
      transcript,
      timestamp,
    ]);
  return basisOf(a) === basisOf(b);
}

/** What grouping compares about a turn. */
export const sampleOf = oncePerObject(({ id, prompt, calls, transcript, timestamp }: Invocation): Sample => {
  const start = plainly(prompt.slice(0, 400));
  const act = actOf(start.slice(0, 2 * PROMPT_START));
  return [
    id,
    packed([...act ? [MARK.act + act] : [], ...words(start.slice(0, PROMPT_START)).map(marked)], ROOM.words).join("\t"),
    workOf(operationsOf({ calls })).join("\t"),
    transcript ? shortHash(transcript).slice(0, 6) : "",
    Math.round(Date.parse(timestamp) / 60_000),
    REPLY.test(prompt) ? 1 : 0,
  ];
});
