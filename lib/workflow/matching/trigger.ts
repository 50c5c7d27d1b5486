// Whether an occurrence of a trigger asks for the workflow.
import type { Occurrence, Phrase } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import type { Request, Word } from "./request.ts";
import type { Stance } from "./stance.ts";
import { isAction, isArtifact, isGeneric, isLightVerb, isSymptom, nearTerms } from "./word_kinds.ts";

/** `request`, or why the words do not count. */
export type Use = Stance | "mentioned";

function speaksOf({ vocabulary }: Profile, term: string): boolean {
  return vocabulary.includes(` ${term} `);
}

/** Whether a word is the object of an instruction that the workflow has nothing to do with. */
export function servesOtherWork({ verb }: Word, profile: Profile): boolean {
  return verb !== undefined && !profile.actions.some((action) => action === verb || nearTerms(action).includes(verb));
}

function isChinese(text: string): boolean {
  return text.charCodeAt(0) >= 0x3400;
}

/** One word has many meanings, so it must stand where it can only be the thing asked for. */
function standsAlone(word: Word, phrase: Phrase, profile: Profile, request: Request): boolean {
  if (isSymptom(word.term)) return true;
  const others = request.words.filter((other) => other !== word && other.sentence === word.sentence);
  const supported = others.some(({ term }) => isSymptom(term) || (!isGeneric(term) && speaksOf(profile, term)));
  // 修复 is a choice of word; the "fix" that it translates to opens every other request.
  if (isGeneric(word.term) && word.text !== phrase.spelt[0] && !word.text.startsWith(phrase.spelt[0] ?? "")) {
    return supported;
  }
  if (!isAction(phrase.terms[0] ?? "")) return true;
  return word.isVerb || others.every(({ term }) => isLightVerb(term)) ||
    (word.verb === undefined ? supported && !isChinese(word.text) : isLightVerb(word.verb));
}

/** How the prompt uses the words that make up a trigger. */
export function useOf({ words, near }: Occurrence, phrase: Phrase, profile: Profile, request: Request): Use {
  const off = words.find(({ stance }) => stance !== "request" && stance !== phrase.stance);
  if (off) return off.stance;
  const first = words.reduce((a, b) => a.index < b.index ? a : b);
  const last = words.reduce((a, b) => a.index > b.index ? a : b);
  const labels = last.next !== undefined && isArtifact(last.next) && !speaksOf(profile, last.next);
  if (labels && (words.length === 1 || !first.isVerb || !isAction(first.term))) return "mentioned";
  const troubled = words.some(({ term }) => isSymptom(term));
  const namesWork = troubled || phrase.terms.some(isAction);
  const leads = words.some((word) => word.verb === word.term);
  const helped = last.verb !== undefined &&
    ((namesWork && isLightVerb(last.verb)) || (troubled && /^(?:fix|debug)$/.test(last.verb)));
  if (!leads && !helped && servesOtherWork(last, profile)) return "mentioned";
  if (words.length === 1) {
    return (!near || troubled) && standsAlone(first, phrase, profile, request) ? "request" : "mentioned";
  }
  // "add tests" is not asked for by "add a flag to the test runner", nor by "the tests you added".
  const opener = words[0];
  if (
    opener && isAction(opener.term) && isGeneric(opener.term) && !isChinese(opener.text) && !opener.isVerb &&
    last.index - first.index >= words.length
  ) return "mentioned";
  if (
    leads && last.verb !== undefined && !words.some(({ term }) => term === last.verb) && servesOtherWork(last, profile)
  ) return "mentioned";
  return "request";
}
