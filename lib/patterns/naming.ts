import type { Invocation } from "../memory/mod.ts";
import { ownWords } from "../text/own_words.ts";
import { englishFor, type Token, tokens } from "../text/words.ts";
import { changesSomething, isAgent, isChecking } from "../turns/action_kinds.ts";
import { actionsOf } from "../turns/tool_call.ts";
import { gistOf } from "../workflow/matching/examples.ts";
import { isAction, isGeneric } from "../workflow/matching/word_kinds.ts";
import { commonest, median, recurring } from "./majority.ts";

const MAX_WORDS = 3;
const PROMPT_START = 160;

/** The words with which a prompt makes its request, without links, paths and pasted text. */
export function requestText(prompt: string): string {
  const plain = prompt.replace(/^[/$](?=\w)/, "").replace(/https?:\/\/\S+/g, ";").replace(/\S*\/(?=\S+\.\w+)/g, "")
    .replace(/\S+\/\S+/g, ";");
  return ownWords(plain).replace(/\.[a-z]{1,4}\b/g, ";").slice(0, PROMPT_START);
}

/** A term as it is best written in a name: the user's own English word, else a translation. */
function nameWord(term: string, uses: Token[]): string | undefined {
  const english = uses.map(({ text }) => text.toLowerCase()).filter((text) => /^[a-z][a-z0-9 -]*$/.test(text));
  return commonest(english.sort((a, b) => a.length - b.length)) ?? englishFor(term);
}

function sharedWords(prompts: string[]): string[] {
  // What follows the first lines is mostly pasted, and short inline code is often the very subject.
  const opening = (prompt: string): string =>
    prompt.split("\n").filter(Boolean).slice(0, 2).join("\n").replace(/`([^`\n]{1,30})`/g, "$1");
  const lists = prompts.map((prompt) => tokens(requestText(opening(prompt)))).filter((list) => list.length > 0);
  const terms = lists.map((list) => list.map(({ term }) => term));
  const place = (term: string): number => median(terms.map((list) => list.indexOf(term)).filter((at) => at >= 0));
  const shared = recurring(terms, 0.75)
    .map((term) => ({ term, word: nameWord(term, lists.flat().filter((token) => token.term === term)) }));
  const named = shared.filter(({ word }) => word).slice(0, MAX_WORDS);
  // Of a thing with no English name, only "file" or the like would be left.
  if (shared.some(({ word }) => !word) && named.some(({ term }) => isGeneric(term) && !isAction(term))) return [];
  if (named.every(({ term }) => isGeneric(term)) && named.length > 1) named.length = 1;
  // "fix" may stand anywhere in a prompt, and leads a name.
  const order = (term: string): number => place(term) - (term === "fix" ? 100 : 0);
  return named.sort((a, b) => order(a.term) - order(b.term)).flatMap(({ word }) => word ?? []);
}

/** What most of the turns did that is worth naming, the most telling first. */
function actionWords(invocations: Invocation[]): string[] {
  const actions = recurring(invocations.map(actionsOf), 0.6);
  const rank = (action: string): number => {
    if (isAgent(action)) return /review/i.test(action) ? 3 : action === "Explore" ? 1.5 : 0;
    return action === "Edit" ? 1 : changesSomething(action) ? 4 : isChecking(action) ? 2 : 0;
  };
  return actions.filter((action) => rank(action) > 0 && !/^git (?:add|fetch|branch)$/.test(action)).sort((a, b) =>
    rank(b) - rank(a)
  )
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
export function nameOf(invocations: Invocation[], trigger = ""): string {
  const family = declaredFamily(invocations);
  if (family && /^[ -~]+$/.test(family) && kebab([family])) return kebab([family]);
  const skills = recurring(invocations.map(actionsOf), 0.6).flatMap((action) =>
    /^Skill\((.+)\)$/.exec(action)?.[1] ?? []
  );
  if (skills.length > 2) return kebab(skills);
  const asked = tokens(trigger).map((token) => nameWord(token.term, [token]) ?? "");
  // A question makes no sense without its small words, as "best way to fix" does not.
  const question = /^[ -~]+$/.test(trigger) && gistOf(trigger).isQuestion && [trigger.slice(tokens(trigger)[0]?.start)];
  if (asked.length > 0 && asked.every(Boolean)) return kebab(question || asked);
  const words = sharedWords(family ? [family] : invocations.map(({ prompt }) => prompt));
  const done = actionWords(invocations).filter((word) => !words.some((own) => word.toLowerCase().includes(own)));
  const [first] = done;
  const actions = invocations.slice(-1).flatMap(actionsOf).join();
  const isBefore = (a: string, b = ""): boolean => actions.includes(a) && actions.indexOf(a) < actions.indexOf(b);
  // One noun, such as "page", does not say what is done.
  if (words.length === 1 && first && !family && !tokens(words.join()).some(({ term }) => isAction(term))) words.pop();
  if (words.length === 1 && first) {
    return kebab(isBefore(first, words[0]) ? [first, "and", ...words] : [...words, "and", first]);
  }
  const steps = [...new Set(done)].slice(0, MAX_WORDS).sort((a, b) => actions.indexOf(a) - actions.indexOf(b));
  return kebab(words.length > 0 ? words : steps.length === 2 ? [steps.join(" and ")] : steps) || "routine";
}
