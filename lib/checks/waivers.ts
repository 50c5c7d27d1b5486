// Whether the person has let a check go, by a plain order such as "skip the tests".
import { negationsIn } from "../rules/sameness.ts";
import { allClauses, type Clause } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import { lexiconOf } from "../text/lexicons.ts";
import { withoutPastes } from "../text/own_words.ts";
import { allTokens, type Token, words } from "../text/words.ts";
import { isChecking } from "../turns/action_kinds.ts";
import { taskKind } from "../turns/shell/tasks.ts";
import { allSaid, type Turn } from "../turns/turn.ts";

/** Words of a step's name or command that do not set it apart from the others. */
const COMMON = new Set(words("run git gh npm agent skill code step commit push pr suite"));
/** A word for all the checks at once. */
const ANY_CHECK = new Set(words("check verify"));

const namesCheck = (term: string): boolean => ANY_CHECK.has(term) || isChecking(taskKind(term) ?? "");

/**
 * What a clause tells the model to go without: the words that the refusal is about, if they are all that it is about.
 * "Don't skip the lint" turns nothing down, "don't break the tests" the breaking, and "no lint errors" the errors.
 */
function turnedDownBy(clause: Clause): string[] {
  const { length } = negationsIn(clause);
  if (clause.purpose === "question" || (length > 0 && length % 2 === 0)) return [];
  if (clause.purpose === "request" && clause.text.includes("--no-verify")) return words("verify");
  const aside = clause.asides.find(({ purpose }) => purpose === "declined");
  if (!aside) return [];
  const tokens = allTokens(clause.text, clause.lexicon).filter(({ term }) => term !== "run");
  const termsOf = (some: Token[]): string[] => some.map(({ term }) => term).filter(Boolean);
  // The refusal's own word comes first, unless the language puts it last.
  const refused = tokens.filter(({ start, term }) =>
    start > aside.start || (start === aside.start && namesCheck(term))
  );
  const first = refused.findIndex(({ term }) => term);
  // In 测试不用跑了, what it is about comes before it.
  if (first < 0) return termsOf(tokens).filter((term, _, all) => all.length === 1 && !COMMON.has(term));
  const end = refused.findIndex(({ term }, at) => at > first && !term);
  const [own = "", ...others] = termsOf(refused.slice(first, end < 0 ? undefined : end)).filter((term) =>
    term !== "code"
  );
  if (clause.purpose !== "request" || COMMON.has(own)) return [];
  if (!others.every((term) => COMMON.has(term) || (namesCheck(own) && namesCheck(term)))) return [];
  // "Skip the lint and the tests."
  const rest = end < 0 || clause.text.slice(aside.end).includes("run") ? [] : termsOf(refused.slice(end));
  // "Don't check the docs" is about the docs.
  if (ANY_CHECK.has(own) && !rest.every((term) => namesCheck(term) || COMMON.has(term))) return [];
  return [own, ...others.filter((term) => taskKind(term) !== "check"), ...[own, ...rest].every(namesCheck) ? rest : []]
    .filter((term) => !COMMON.has(term));
}

function clausesIn(text: string): Clause[] {
  const folded = fold(withoutPastes(text));
  return allClauses(folded, lexiconOf(folded));
}

const turnedDownIn = (text: string): string[] => clausesIn(text).flatMap(turnedDownBy);

export function hasNegation(text: string): boolean {
  return clausesIn(text).some((clause) => negationsIn(clause).length > 0);
}

/** Whether the person has turned down what goes by this name and action, in this turn. */
export function isWaived(turn: Turn, name: string, action: string): boolean {
  const terms = allSaid(turn).flatMap(turnedDownIn);
  const names = words(`${name} ${action}`.replace(/reviewer/, "review $&").replace(/[_().:/-]/g, " "));
  return terms.some((term) =>
    names.includes(term) || taskKind(term) === action || (ANY_CHECK.has(term) && isChecking(action))
  );
}

/** Whether a rule has the model go without a check, as "no verify" does and "never use --no-verify" does not. */
export function switchesCheckOff(rule: string): boolean {
  return turnedDownIn(rule).some(namesCheck);
}
