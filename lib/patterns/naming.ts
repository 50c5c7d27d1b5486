import type { Invocation } from "../memory/records.ts";
import { ownWords } from "../text/own_words.ts";
import { englishFor, type Token, tokens } from "../text/words.ts";
import { changesSomething, isAgent, isChecking } from "../turns/action_kinds.ts";
import { isGeneric } from "../workflow/matching/word_kinds.ts";
import { commonest, median, recurring } from "./majority.ts";

const MAX_WORDS = 3;
const PROMPT_START = 160;

/** The words with which a prompt makes its request, without links, paths and pasted text. */
export function requestText(prompt: string): string {
  const plain = prompt.replace(/^[/$](?=\w)/, "").replace(/https?:\/\/\S+/g, ";").replace(/\S*\/(?=\S+\.\w+)/g, "");
  return ownWords(plain).replace(/\.[a-z]{1,4}\b/g, ";").slice(0, PROMPT_START);
}

/** A term as it is best written in a name: the user's own English word, else a translation. */
function nameWord(term: string, uses: Token[]): string | undefined {
  const english = uses.map(({ text }) => text.toLowerCase()).filter((text) => /^[a-z][a-z0-9 -]*$/.test(text));
  return commonest(english.sort((a, b) => a.length - b.length)) ?? englishFor(term);
}

function sharedWords(prompts: string[]): string[] {
  const lists = prompts.map((prompt) => tokens(requestText(prompt))).filter((list) => list.length > 0);
  const terms = lists.map((list) => list.map(({ term }) => term));
  const place = (term: string): number => median(terms.map((list) => list.indexOf(term)).filter((at) => at >= 0));
  const named = recurring(terms, 0.4)
    .map((term) => ({ term, word: nameWord(term, lists.flat().filter((token) => token.term === term)) }))
    .filter(({ word }) => word).slice(0, MAX_WORDS);
  if (named.every(({ term }) => isGeneric(term)) && named.length > 1) named.length = 1;
  return named.sort((a, b) => place(a.term) - place(b.term)).flatMap(({ word }) => word ?? []);
}

/** What most of the turns did that is worth naming, the most telling first. */
function actionWords(invocations: Invocation[]): string[] {
  const actions = recurring(invocations.map(({ calls }) => calls.map(({ action }) => action)), 0.6);
  const rank = (action: string): number =>
    action === "Edit" || action === "Agent"
      ? 1
      : changesSomething(action)
      ? 4
      : isAgent(action)
      ? 3
      : isChecking(action)
      ? 2
      : 0;
  return actions.filter((action) => rank(action) > 0 && action !== "git add").sort((a, b) => rank(b) - rank(a))
    .map((action) => /review/i.test(action) ? "review" : action.replace(/^(?:git|gh|run) |^\w+\(|\)$|^[\w-]+\./g, ""));
}

function kebab(words: string[]): string {
  return [...new Set(words.join(" ").toLowerCase().match(/[a-z0-9]+/g))].slice(0, 5).join("-").slice(0, 48).replace(
    /-$/,
    "",
  );
}

/** The family that `record` or a marker gave the pattern, if any did. */
export function declaredFamily(invocations: Invocation[]): string | undefined {
  return commonest(invocations.flatMap(({ family }) => family ?? []));
}

/** A readable kebab-case name for a routine, in English whatever the prompts' language. */
export function nameOf(invocations: Invocation[]): string {
  const family = declaredFamily(invocations);
  if (family && /^[ -~]+$/.test(family) && kebab([family])) return kebab([family]);
  const words = sharedWords(family ? [family] : invocations.map(({ prompt }) => prompt));
  const [first, second] = actionWords(invocations).filter((word) =>
    !words.some((own) => word.toLowerCase().includes(own))
  );
  if (words.length === 1 && first) return kebab([...words, "and", first]);
  return kebab(words.length > 0 ? words : first && second ? [second, "and", first] : [first ?? ""]) || "routine";
}
