import type { Invocation, Sample } from "../../memory/records.ts";
import { words } from "../../text/words.ts";
import { isChecking, isLooking } from "../../turns/action_kinds.ts";
import { briefSignature, parseSignature, signatureKey } from "../../turns/signature.ts";

/** People say what they want first. What follows is detail, or pasted. */
const PROMPT_START = 120;

/** A sample is stored, and a page of them must fit in one row. */
const ROOM = { words: 140, actions: 170, files: 50 };

function packed(terms: Iterable<string>, room: number): string {
  let text = "";
  for (const term of new Set(terms)) if (term && text.length + term.length < room) text += text ? `\t${term}` : term;
  return text;
}

/** A path says less than its file's name, and a link less than the kind of page that it leads to. */
function plainly(prompt: string): string {
  return prompt.replace(/https?:\/\/[^\s/]+(?:\/[^\s/]+){0,2}/g, " ").replace(/(?<!\S)[@~`]?(?:[\w.-]*\/){2,}/g, " ");
}

/** What grouping compares about a turn. */
export function sampleOf({ id, prompt, calls }: Invocation): Sample {
  const files = calls.filter(({ action }) => !isLooking(action)).map(({ file = "" }) => file.replace(/^.*\//, ""));
  return [
    id,
    packed(words(plainly(prompt.slice(0, 400)).slice(0, PROMPT_START)), ROOM.words),
    packed(calls.map(({ action }) => action), ROOM.actions),
    packed(files.map((name) => name.replace(/["\\\s]/g, "")), ROOM.files),
  ];
}

/**
 * The key of a signature that is unlikely to come about twice by chance, else undefined. Reading, editing and
 * testing fit any task; it takes four different actions, two of them out of the ordinary.
 */
export function distinctiveKey(signature: string): string | undefined {
  const actions = [...new Set(parseSignature(signature).flat())];
  const telling = actions.filter((action) =>
    !isLooking(action) && !isChecking(action) && !/^(?:Edit|Run|…|git add|git commit|git push)$/.test(action)
  );
  return actions.length >= 4 && telling.length >= 2 ? signatureKey(briefSignature(signature)) : undefined;
}
