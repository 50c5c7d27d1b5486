import { englishTerm } from "../../text/vocabulary.ts";
import { readRequest, type Word } from "./request.ts";
import { isArtifact, isSymptom } from "./word_kinds.ts";

/** T0 is a look-up, T1 a small edit, T2 work across files, T3 design. */
export type Tier = "T0" | "T1" | "T2" | "T3";

const LONG_PROMPT = 200;

const MANY_FILES =
  / (?:multi file|(?:many|multiple|several) (?:files|modules|packages|services)|across (?:\S+ ){0,3}(?:files|modules|packages|services|codebase|repo|project)|(?:whole|entire) (?:codebase|repo|project)) |[多跨] (?:个 )?(?:文件|模块)/;

function isOneOf(term: string | undefined, list: string): boolean {
  return list.split(" ").some((word) => englishTerm(word) === term);
}

/** Whether a keyword is the work asked for, and not a thing that other work touches, such as "the design doc". */
function isTheWork({ isVerb, verb, term, next }: Word): boolean {
  if (next !== undefined && (isArtifact(next) || isOneOf(next, "docs file diagram token"))) return false;
  if (isVerb && (verb === undefined || verb === term)) return true;
  return verb === undefined || isOneOf(verb, "start draft improve review rewrite implement design redesign refactor");
}

function isLookUp(term: string | undefined): boolean {
  return isOneOf(term, "find lookup look search grep locate show list view read explain print summary count");
}

/** How large a request is. `byKeyword` is false when only its length was there to go by. */
export function tierOf(text: string): { tier: Tier; byKeyword: boolean } {
  const { words, clauses } = readRequest(text);
  const asked = words.filter(({ stance }) => stance === "request");
  const asksFor = (list: string): boolean => asked.some((word) => isOneOf(word.term, list) && isTheWork(word));
  const orders = (list: string): boolean =>
    asked.some((word) => isOneOf(word.term, list) && isTheWork(word) && (word.isVerb || word.verb !== undefined));
  if (asksFor("architecture redesign rearchitect") || orders("design architect restructure")) {
    return { tier: "T3", byKeyword: true };
  }
  const edits = asked.some(({ term, verb }) => (verb === term && !isLookUp(term)) || isOneOf(term, "modify tweak"));
  const splits = orders("split") &&
    asked.some(({ term }) => isOneOf(term, "module file package service component class monolith"));
  const spreads = edits && clauses.some(({ text, stance }) => stance === "request" && MANY_FILES.test(text));
  if (asksFor("refactor modularize") || orders("migrate") || splits || spreads) return { tier: "T2", byKeyword: true };
  if (edits) return { tier: "T1", byKeyword: true };
  const looks = asked.some(({ term, isVerb }) => isVerb && isLookUp(term)) ||
    clauses.some(({ text, stance }) => stance === "question" || / 看[看下一]/.test(text));
  if (looks && !asked.some(({ term }) => isSymptom(term))) return { tier: "T0", byKeyword: true };
  return { tier: text.length > LONG_PROMPT ? "T2" : "T1", byKeyword: false };
}
