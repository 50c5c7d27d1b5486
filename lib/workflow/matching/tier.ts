import { readRequest, type Word } from "./request.ts";
import { isTypo } from "./typo.ts";
import { isArtifact, isSymptom, kind } from "./word_kinds.ts";

/** T0 is a look-up, T1 a small edit, T2 work across files, T3 design. */
export type Tier = "T0" | "T1" | "T2" | "T3";

const LONG_PROMPT = 200;

const isLookUp = kind("find lookup look search grep locate show list view read explain print summary count");
const isEdit = kind("modify tweak");
const isReworking = kind("refactor modularize migrate restructure");
const isSplitting = kind("split");
const isUnit = kind("module file package service component class monolith");
const isArchitecture = kind("architecture redesign rearchitect");
const isDesigning = kind("design architect");
const isWriting = kind("docs file diagram token");
const leadsToLargeWork = kind("start draft improve review rewrite implement design redesign refactor");

const MANY_FILES =
  /^ multi file | (?:(?:many|multiple|several) (?:files|modules|packages|services)|across (?:\S+ ){0,3}(?:files|modules|packages|services|codebase|repo|project)|(?:whole|entire) (?:codebase|repo|project)) |[多跨] (?:个 )?(?:文件|模块)/;

/** Whether a keyword is the work asked for, and not a thing that other work touches, such as "the design doc". */
function isTheWork({ role, verb, term, next }: Word): boolean {
  if (role === "subject" || (next !== undefined && (isArtifact(next) || isWriting(next)))) return false;
  return verb === undefined ? role !== "definite" : verb === term || leadsToLargeWork(verb);
}

function isMisspeltReworking({ text, role }: Word): boolean {
  return role === "verb" && (isTypo(text, "refactor") || isTypo(text, "migrate"));
}

function keywordTier(text: string): Tier | undefined {
  const { words, clauses } = readRequest(text);
  const asked = words.filter(({ stance }) => stance === "request");
  const work = asked.filter(isTheWork);
  const isOrdered = ({ role, verb }: Word): boolean => role === "verb" || verb !== undefined;
  if (work.some((word) => isArchitecture(word.term) || (isDesigning(word.term) && isOrdered(word)))) return "T3";
  if (work.some((word) => isReworking(word.term) || isMisspeltReworking(word))) return "T2";
  const splits = asked.some(({ term, verb }) => isSplitting(term) && verb === term);
  if (splits && asked.some(({ term }) => isUnit(term))) return "T2";
  const edits = asked.some(({ term, verb }) => (verb === term && !isLookUp(term)) || isEdit(term));
  const wonders = clauses.some(({ text, stance }) => stance === "question" || / 看[看下一]/.test(text));
  const spreads = clauses.some(({ text, stance }) => stance === "request" && MANY_FILES.test(text));
  if (spreads && (edits || asked[0]?.text === "multi")) return "T2";
  if (edits) return "T1";
  if (asked.some(({ term, role }) => role === "verb" && isLookUp(term))) return "T0";
  return wonders && !asked.some(({ term }) => isSymptom(term)) ? "T0" : undefined;
}

/** How large a request is. `byKeyword` is false when only its length was there to go by. */
export function tierOf(text: string): { tier: Tier; byKeyword: boolean } {
  const tier = keywordTier(text);
  return tier ? { tier, byKeyword: true } : { tier: text.length > LONG_PROMPT ? "T2" : "T1", byKeyword: false };
}
