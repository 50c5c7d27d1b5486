import { termsIn } from "./prompt_terms.ts";
import { type Part, readRequest } from "./request.ts";
import { isTypo } from "./typo.ts";
import { isLightVerb, kind } from "./word_kinds.ts";

/** T0 is a look-up, T1 a small edit, T2 work across files, T3 design. */
export type Tier = "T0" | "T1" | "T2" | "T3";

const LONG_PROMPT = 200;
const SEVERAL = 3;

const isLookUp = kind("find lookup look search grep locate show list view read explain print summary count tell");
const isReworking = kind("refactor modularize migrate restructure");
const isUnit = kind("module file package service component class monolith");
const isDesigning = kind("design architect architecture redesign rearchitect");
const leadsToLargeWork = kind("start draft improve review rewrite implement plan");

const MANY_FILES =
  /^ multi file | (?:(?:many|multiple|several) (?:files|modules|packages|services)|across (?:\S+ ){0,3}(?:files|modules|packages|services|codebase|repo|project)|(?:whole|entire) (?:codebase|repo|project)) |[多跨] (?:个 )?(?:文件|模块)/;

const MANY_FILES_HINT = /many|multi|several|across|whole|entire|[多跨]/i;

/** The work that a part asks for: its verb, or the thing named where the verb leaves that open ("start the migration"). */
function workOf({ verb, words }: Part): string[] {
  const named = words.filter(({ purpose, role, next }) => purpose === "request" && role === "object" && !next);
  const isOpen = verb === undefined || leadsToLargeWork(verb);
  return [...verb ? [verb] : [], ...isOpen ? named.map(({ term }) => term) : []];
}

function tierOfPart(part: Part): Tier | undefined {
  const { purpose, verb, words, text } = part;
  if (purpose === "question") return "T0";
  if (purpose !== "request") return undefined;
  const work = workOf(part);
  if (work.some(isDesigning) || (verb && words.some(({ term }) => term === "architectur") && isReworking(verb))) {
    return "T3";
  }
  const isMisspelt = words.slice(0, 1).some(({ text }) => isTypo(text, "refactor") || isTypo(text, "migrate"));
  if (work.some(isReworking) || isMisspelt || (verb === "split" && words.some(({ term }) => isUnit(term)))) return "T2";
  if (verb ? isLookUp(verb) : / 看[看下一]/.test(text)) return "T0";
  return MANY_FILES.test(text) ? "T2" : verb ? "T1" : undefined;
}

/** How large a request is. `byKeyword` is false when only its length was there to go by. */
export function tierOf(text: string): { tier: Tier; byKeyword: boolean } {
  const { parts } = readRequest(text);
  const tier = parts.flatMap((part) => tierOfPart(part) ?? []).sort().at(-1);
  if (tier) return { tier, byKeyword: true };
  return { tier: text.length > LONG_PROMPT ? "T2" : "T1", byKeyword: false };
}

/** Whether a request is large and of several parts: two that are large, or one and two more that change something. */
export function needsSubTasks(text: string): boolean {
  const hasKeyword = [...termsIn(text).terms].some((term) =>
    isReworking(term) || isDesigning(term) || term === "split"
  );
  if (!hasKeyword && !MANY_FILES_HINT.test(text)) return false;
  const { parts } = readRequest(text);
  const large = parts.filter((part) => (tierOfPart(part) ?? "") >= "T2");
  const work = parts.filter((part) => large.includes(part) || (part.verb && !isLightVerb(part.verb)));
  return large.length > 1 || (large.length === 1 && work.length >= SEVERAL);
}
