// Whether the words of a trigger, where they occur, ask for its workflow.
import type { Purpose } from "../../text/clauses.ts";
import type { Phrase } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import { FIRST_SENTENCES } from "./prompt_terms.ts";
import { actsIn, parseRequest, type Request, type Word } from "./request.ts";
import { isChinese } from "./verb.ts";
import {
  isAction,
  isArtifact,
  isGeneric,
  isLightVerb,
  isMaking,
  isMending,
  isSameAct,
  isSymptom,
} from "./word_kinds.ts";

/** `request`, or why the words do not count. */
export type Use = Purpose | "mentioned" | "afterthought";

/** Other work that takes more words than this to ask for is the request, and what follows it only its last step. */
const MAX_OTHER_WORK = 4;

/** After these, a verb is asked for though it does not open its clause. */
const READY = / (?:(?:ready|safe|good|ok) to|to be) /;

export function speaksOf({ vocabulary, examples }: Profile, term: string): boolean {
  return vocabulary.includes(` ${term} `) || examples.some((example) => example.includes(` ${term} `));
}

/** Whether an act is one that the workflow does. A light verb suits any, though to run tests is not to write them. */
export function suits(act: string | undefined, { acts }: Profile): boolean {
  if (act === undefined || acts.some((own) => isSameAct(own, act))) return true;
  return isLightVerb(act) && !acts.some(isMaking);
}

/** Whether the word is asked for as an act, and does not name a thing, as in "revert the commit" or "deploy script". */
function isAskedFor(act: Word, words: Word[], profile: Profile): boolean {
  const { verb } = act.part;
  const last = words.reduce((a, b) => a.index > b.index ? a : b);
  const labels = last.next !== undefined && isArtifact(last.next) && !speaksOf(profile, last.next);
  if (labels && (words.length === 1 || act.role !== "verb" || isMaking(act.term))) return false;
  if (act.role === "verb") return true;
  if (verb === undefined) return !act.definite && (act.role === "object" || READY.test(act.part.text));
  const isSupported = isLightVerb(verb) || verb === "creat" || words.some(({ term }) => term === verb);
  return isSupported && act.role === "object";
}

/** Whether the trigger's other words are what the act is done to: "add padding to the column" adds no column. */
function areItsObject(act: Word, words: Word[], profile: Profile): boolean {
  const others = words.filter((word) => word !== act && !(word.role === "verb" && isAction(word.term)));
  const object = act.part.words.filter(({ role, purpose }) => role === "object" && purpose === "request");
  if (others.length === 0 || others.some((word) => object.includes(word))) return true;
  // "It" may stand for something named earlier, and one scans a thing for what one seeks.
  if (object.length === 0 || act.role !== "verb") return true;
  return others.every(({ part, index }) => part === act.part && index > act.index) &&
    (isSameAct("check", act.term) ||
      object.some(({ term }) => speaksOf(profile, term) || (isSymptom(term) && isMending(act.term))));
}

function asksForAct(words: Word[], act: Word, phrase: Phrase, profile: Profile): boolean {
  // One word has other senses in translation: 发版 is not "release the lock", nor 修复 every "fix it".
  if (words.length === 1 && isChinese(act.text) !== isChinese(phrase.text)) {
    const object = act.part.words.filter(({ role, term }) =>
      role === "object" && term !== act.term && !isGeneric(term)
    );
    const isKnown = object.some(({ term }) => isSymptom(term) || speaksOf(profile, term));
    if (!isKnown && (object.length > 0 || isGeneric(act.term))) return false;
  }
  return isAskedFor(act, words, profile) && areItsObject(act, words, profile);
}

/** A trigger that names a thing or a fault asks for the workflow unless something else is to be done with it. */
function asksForThing(words: Word[], profile: Profile, request: Request): boolean {
  const isFault = words.some(({ term }) => isSymptom(term));
  const fits = (act: string | undefined): boolean =>
    suits(act, profile) || (isMending(act ?? "") && (isFault || act !== "fix")) ||
    words.some(({ term }) => term === act) || (isFault && isLightVerb(act ?? ""));
  if (words.some(({ purpose }) => purpose === "report")) return fits(actsIn(request)[0]);
  return words.every(({ part, next }) => fits(part.verb) && (isFault || !isArtifact(next ?? "")));
}

/** Whether the words only end a long request for something else, as in "build all this, and then open a PR". */
function isAfterthought({ part }: Word, profile: Profile, { parts, middle, language }: Request): boolean {
  const isLate = part.sentence >= FIRST_SENTENCES;
  const passed = isLate && middle.length > 0 ? parseRequest(middle.join("\n"), language).parts : [];
  const before = [...parts.slice(0, parts.indexOf(part)), ...passed];
  const mends = profile.acts.some(isMending);
  const from = before.findIndex(({ act, purpose, words }) =>
    // A verb that we do not know shows only in a sentence that goes on, but so does the account of a fault.
    act ? !suits(act, profile) : purpose === "request" && words.length > MAX_OTHER_WORK && !mends
  );
  if (profile.starter) return from >= 0 || (isLate && !mends);
  const other = from < 0 ? [] : before.slice(from).flatMap(({ words }) => words);
  return other.filter(({ term, purpose }) => purpose === "request" && !speaksOf(profile, term)).length > MAX_OTHER_WORK;
}

/** With no verb, the words must end the phrase that they are in: "unit tests take ages" asks for nothing. */
function isHead(words: Word[]): boolean {
  const last = words.reduce((a, b) => a.index > b.index ? a : b);
  const following = last.part.words.find(({ index }) => index === last.index + 1);
  return last.part.verb !== undefined || following?.role !== "object" || following.purpose !== "request" ||
    last.role !== "object";
}

/** How the prompt uses the words that make up a trigger, which are given in the trigger's order. */
export function useOf(words: Word[], phrase: Phrase, profile: Profile, request: Request): Use {
  const act = words[phrase.terms.indexOf(phrase.act ?? "")];
  const isFault = !act && words.some(({ term }) => isSymptom(term));
  // To tell of a fault is to ask for help with it, and what is told of may be the object of a later "fix it".
  const off = words.find((word) =>
    word.purpose !== "request" && word.purpose !== phrase.purpose &&
    !(word.purpose === "report" && (isFault || (act && word.part !== act.part && word.index < act.index)))
  );
  if (off) return off.purpose;
  // "merged" brings news, and is no order to merge.
  const isNews = phrase.purpose === "report" &&
    phrase.terms.some((term, at) => isAction(term) && phrase.spelt[at]?.endsWith("ed"));
  if (isNews && !isFault && words.every(({ purpose }) => purpose === "request")) return "mentioned";
  if (words.some(({ purpose }) => purpose !== "request" && purpose === phrase.purpose) && !isFault) return "request";
  if (!isFault && act !== words[0]?.part.words[0] && !isHead(words)) return "mentioned";
  const isAsked = act ? asksForAct(words, act, phrase, profile) : asksForThing(words, profile, request);
  if (!isAsked) return "mentioned";
  const lead = act ?? words[0];
  return lead && isAfterthought(lead, profile, request) ? "afterthought" : "request";
}
