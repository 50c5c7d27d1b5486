// Whether an occurrence of a trigger asks for the workflow.
import { englishTerm } from "../../text/vocabulary.ts";
import type { Occurrence, Phrase } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import type { Request, Word } from "./request.ts";
import { isChinese } from "./role.ts";
import type { Stance } from "./stance.ts";
import {
  isAction,
  isArtifact,
  isGeneric,
  isImproving,
  isLightVerb,
  isMaking,
  isSymptom,
  nearTerms,
} from "./word_kinds.ts";

/** `request`, or why the words do not count. */
export type Use = Stance | "mentioned";

interface Scene {
  phrase: Phrase;
  profile: Profile;
  /** The trigger's words in the prompt's order. */
  words: Word[];
  first: Word;
  last: Word;
  /** The rest of their sentence. */
  others: Word[];
}

function speaksOf({ vocabulary }: Profile, term: string): boolean {
  return vocabulary.includes(` ${term} `);
}

/** Whether a word is the object of an instruction that the workflow has nothing to do with. */
export function servesOtherWork({ verb }: Word, { actions }: Profile): boolean {
  return verb !== undefined && !actions.some((action) => action === verb || nearTerms(action).includes(verb));
}

/** Whether a light verb can ask for the workflow: to run tests is not to write them. */
export function suitsLightVerb(verb: string, { actions }: Profile): boolean {
  return isLightVerb(verb) && !(verb.endsWith("run") && actions.some(isMaking));
}

/** "the deploy script", "create a PR template" */
function labelsSomething({ words, first, last, profile }: Scene): boolean {
  if (last.next === undefined || !isArtifact(last.next) || speaksOf(profile, last.next)) return false;

  return words.length === 1 || first.verb !== first.term || isMaking(first.term);
}

/** "revert the last commit", but not "run a security audit" or "fix the memory leak" */
function isObjectOfOtherWork({ phrase, words, last, profile }: Scene): boolean {
  const { verb } = last;
  if (words.some((word) => word.role === "purpose" && isAction(word.term) && isMaking(word.verb ?? ""))) return true;
  if (verb === undefined || words.some(({ term }) => term === verb) || !servesOtherWork(last, profile)) return false;
  if (words.some(({ term }) => isSymptom(term))) {
    return !isLightVerb(verb) && !isImproving(verb) && verb !== "fix" && !nearTerms("fix").includes(verb);
  }
  if (phrase.terms.some(isAction)) return !isLightVerb(verb);
  if (isImproving(verb)) return false;
  // A trigger that names only a thing takes either verb, unless the workflow says that it does the other.
  if (isLightVerb(verb)) return !suitsLightVerb(verb, profile);
  return verb === "add" || !isMaking(verb) || profile.actions.includes("run");
}

/** "add padding to the column" does not ask to "add column". */
function hasOtherObject({ words, others, profile }: Scene): boolean {
  const verb = words.find((word) => word.role === "verb" && word.verb === word.term);
  if (!verb || words.length === 1 || words.some((word) => word !== verb && word.group === verb.group)) return false;
  // One scans a thing for what one seeks.
  if (verb.term === "check" || nearTerms("check").includes(verb.term)) return false;
  const object = others.filter(({ group, index }) => group === verb.group && index > verb.index);
  const fits = ({ term }: Word): boolean =>
    isSymptom(term) || term === englishTerm("change") || speaksOf(profile, term);
  return object.length > 0 && !object.some(fits);
}

/** "code review is a chore", "the tests you added": a trigger's action, but not put as one. */
function isRemark({ phrase, words, first, last, others }: Scene): boolean {
  if (words.some(({ term }) => isSymptom(term))) return false;
  const isTroubled = others.some(({ term }) => isSymptom(term));
  if (last.role === "subject" && (words.length === 1 || phrase.terms.some(isAction))) return !isTroubled;
  const action = words.find(({ term }) => term === phrase.terms[0] || nearTerms(phrase.terms[0] ?? "").includes(term));
  if (!action || words.length === 1 || !isAction(action.term) || action.role === "verb") return false;
  if (/[^e]ed$/.test(action.text)) return !phrase.spelt.includes(action.text);
  const isCompound = first.next === words[1]?.term;
  return !isCompound && !isChinese(action.text) && isGeneric(action.term);
}

/** One word has many meanings, so it must stand where it can only be the thing asked for. */
function isStrayWord({ phrase, words, first: word, others, profile }: Scene): boolean {
  if (words.length > 1 || isSymptom(word.term)) return false;
  const supported = others.some(({ term }) => isSymptom(term) || (!isGeneric(term) && speaksOf(profile, term)));
  // 修复 is a choice of word; the "fix" that it translates to opens every other request.
  if (isGeneric(word.term) && isChinese(word.text) !== isChinese(phrase.text)) return !supported;
  if (!isAction(phrase.terms[0] ?? "") || word.role === "verb") return false;
  if (word.verb !== undefined) return !isLightVerb(word.verb);
  return word.role === "definite" ? others.length > 0 : others.length > 1 && !supported;
}

const MENTIONS = [labelsSomething, isObjectOfOtherWork, hasOtherObject, isRemark, isStrayWord];

/** How the prompt uses the words that make up a trigger. */
export function useOf(
  found: Occurrence,
  phrase: Phrase,
  { profile, request }: { profile: Profile; request: Request },
): Use {
  const words = [...found.words].sort((a, b) => a.index - b.index);
  const off = words.find(({ stance }) => stance !== "request" && stance !== phrase.stance);
  if (off) return off.stance;
  const first = words[0];
  const last = words[words.length - 1];
  if (!first || !last || (found.near && first === last && !isSymptom(first.term))) return "mentioned";
  const others = request.words.filter((word) => word.sentence === first.sentence && !words.includes(word));
  const scene = { phrase, profile, words, first, last, others };
  return MENTIONS.some((isMention) => isMention(scene)) ? "mentioned" : "request";
}
