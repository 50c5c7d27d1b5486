// Whether the person has let a step go, as with "skip the tests" or "lint passes, so commit".
import { signedWords } from "../rules/sameness.ts";
import { clausesOf, type Purpose, purposeAt, sentencesOf } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import { lexiconOf } from "../text/lexicons.ts";
import { withoutPastes } from "../text/own_words.ts";
import { allTokens, words } from "../text/words.ts";
import { isChecking } from "../turns/action_kinds.ts";
import { closingQuestion } from "../turns/follow_up.ts";
import { taskKind } from "../turns/shell/tasks.ts";
import type { Operation } from "../turns/tool_call.ts";
import type { Turn } from "../turns/turn.ts";

/** Words of a step's name or command that do not set it apart from the others. */
const COMMON = new Set(words("run git gh npm agent code commit push pr"));
/** A word for all the checks at once. */
const ANY_CHECK = new Set(words("check verify validation hook"));

/** A report too terse to have the form of one. */
const PASSING = /^(?:all |the )*\S+ (?:all |now )?(?:pass(?:es|ing)?|green|clean|ok)\b/;

function termsIn(text: string, purposes: Purpose[]): string[] {
  const folded = fold(withoutPastes(text));
  const language = lexiconOf(folded);
  return sentencesOf(folded).flatMap((sentence) => clausesOf(sentence, language)).flatMap((clause) =>
    allTokens(clause.text, clause.lexicon).filter(({ start }) =>
      purposes.includes(PASSING.test(clause.text) ? "report" : purposeAt(clause, start))
    )
      .map(({ term }) => term)
  );
}

/**
 * A test for the steps that the person has turned down in this conversation, or spoken of as done in this turn, and
 * for those that the model has asked them about.
 */
export function waiversIn(turn: Turn, saidEarlier: string[]): (id: string, work: Operation) => boolean {
  const said = [turn.prompt, ...turn.remarks.map(({ text }) => text)];
  const questions = [closingQuestion(turn.reply), ...turn.remarks.map(({ question }) => question)];
  const terms = [
    ...said.flatMap((text) => termsIn(text, ["declined", "report"])),
    ...saidEarlier.flatMap((text) => termsIn(text, ["declined"])).filter((term) => !ANY_CHECK.has(term)),
    ...questions.flatMap((question) => words(question ?? "")).filter((term) => !ANY_CHECK.has(term)),
  ];
  const waivesChecks = said.some((text) => text.includes("--no-verify")) || terms.some((term) => ANY_CHECK.has(term));
  return (id, { action }) => {
    const names = words(`${id} ${action.replace(/reviewer/, "review $&")}`.replace(/[_().-]/g, " "));
    return (waivesChecks && isChecking(action)) ||
      terms.some((term) => (names.includes(term) && !COMMON.has(term)) || taskKind(term) === action);
  };
}

/** Whether a rule has the model go without a check, as "no verify" does and "never use --no-verify" does not. */
export function switchesCheckOff(rule: string): boolean {
  const all = signedWords(rule);
  return all.some(({ key, isNegated, clause }, at) => {
    if (!isNegated || !(ANY_CHECK.has(key) || isChecking(taskKind(key) ?? ""))) return false;
    // "Never commit failing tests" turns down the commit.
    const from = all.findLastIndex((word, there) => there < at && (!word.isNegated || word.clause !== clause)) + 1;
    return all.slice(from + 1, at).every((word) => !word.counts || word.key === "run");
  });
}
