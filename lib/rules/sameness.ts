// Whether two sentences give the same order. It goes by their words and by what each word is negated by, so it misses
// a paraphrase. In doubt they differ: to take "never" for "always" would lose a rule.
import { memoized } from "../system/memo.ts";
import { allClauses, type Clause } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import { lexiconOf } from "../text/lexicons.ts";
import { allTokens, type Token } from "../text/words.ts";

interface Word {
  /** Its term, or a small word as it is written. "C++" and "C#" keep their signs. */
  key: string;
  /** False for a small word, such as "the". */
  counts: boolean;
  isNegated: boolean;
  clause: number;
}

/** A text says a rule if it holds this share of the rule's words. */
const SAME_SHARE = 0.7;

/** The cues of each language find a "never" that opens an order. These turn round what follows them anywhere. */
const NEGATION = /\b(?:not?|never|cannot|dont|\w+n't|without|instead of|rather than|skip)\b|[不别勿]|跳过/g;

/** Where each negation in a clause begins. */
export function negationsIn({ text, start, lexicon }: Clause): number[] {
  const plain = [...text.matchAll(NEGATION)].map(({ index }) => index).filter((at) => at >= start);
  const cue = lexicon.pattern("prohibition").exec(text.slice(start)) ??
    lexicon.pattern("never").exec(text.slice(start));
  if (!cue) return plain;
  const from = start + cue.index;
  const isCounted = plain.some((at) => at >= from && at < from + cue[0].length);
  return isCounted ? plain : [lexicon.verbStands("last") ? 0 : from, ...plain];
}

/** The words of a text in order. In "never commit without tests", the commit is negated and the tests are not. */
const signedWords: (text: string) => Word[] = memoized(2000, (text) => {
  const language = lexiconOf(text);
  return allClauses(fold(text), language).flatMap((clause, number) => {
    const negations = negationsIn(clause);
    // "Don't forget to" says nothing, and "avoid" no more than "never".
    const from = clause.text.slice(0, clause.start).search(NEGATION) >= 0 ? clause.start : 0;
    const isSign = ({ text, start }: Token): boolean =>
      negations.includes(start) && clause.lexicon.pattern("prohibition").exec(text)?.[0] === text;
    return allTokens(clause.text, language).filter((token) => token.start >= from).map((token) => ({
      key: isSign(token) ? "not" : (token.term || token.text) + /^[+#]*/.exec(clause.text.slice(token.end)),
      counts: !isSign(token) && (token.term !== "" || /^\d+$/.test(token.text)),
      isNegated: negations.filter((at) => at <= token.start).length % 2 === 1,
      clause: number,
    }));
  });
});

/** Whether `said` has another word in the place of one of the rule's, as "after" for "before" or one name for another. */
function replacesWord(said: Word[], rule: Word[], exactly: boolean): boolean {
  const isIn = (words: Word[], { key }: Word): boolean => words.some((word) => word.key === key);
  const around = (words: Word[], at: number): string =>
    [at - 1, at + 1].map((near) => words[near]?.clause === words[at]?.clause ? words[near]?.key : "").join(" ");
  return rule.some((own, at) =>
    !isIn(said, own) && said.some((other, there) => {
      if (isIn(rule, other) || around(said, there) !== around(rule, at)) return false;
      // One opening or article is as good as another.
      return (own.counts && other.counts) || (at > 0 && (exactly || Math.min(own.key.length, other.key.length) > 3));
    })
  );
}

/** Whether a text, which may be longer, gives the rule's order: in most of its words, or `exactly`, in all. */
export function saysRule(text: string, rule: string, { exactly = false } = {}): boolean {
  const [said, all] = [signedWords(text), signedWords(rule)];
  const wanted = all.filter(({ counts }) => counts);
  const isLike = (a: Word, b: Word): boolean => a.key === b.key && a.isNegated === b.isNegated;
  const found = wanted.filter((word) => said.some((other) => isLike(word, other)));
  if (wanted.length === 0) return fold(text) === fold(rule);
  if (found.length < (exactly ? 1 : SAME_SHARE) * wanted.length) return false;
  const isReversed = wanted.some((word) => !found.includes(word) && said.some(({ key }) => key === word.key));
  const isSwapped = found.some((first, at) => {
    const second = found[at + 1];
    if (second?.clause !== first.clause || second.key === first.key) return false;
    const [from, to] = [said.findLastIndex((it) => isLike(it, second)), said.findIndex((it) => isLike(it, first))];
    // They have changed places round one word, as in "npm over pnpm" and "pnpm over npm".
    const between = all.slice(all.indexOf(first) + 1, all.indexOf(second));
    return said.slice(from + 1, to).some((word) => between.some(({ key }) => key === word.key));
  });
  return !isReversed && !isSwapped && !replacesWord(said, all, exactly);
}

/** Whether each says the other. By default one that is a word wider or narrower is another rule. */
export function isSameRule(one: string, other: string, options = { exactly: true }): boolean {
  return saysRule(one, other, options) && saysRule(other, one, options);
}

/** Whether two rules share most of their words, whichever way each points, so that one may be meant to replace the other. */
export function overlaps(one: string, other: string): boolean {
  const sharing = (isTaken: (word: Word) => boolean): [shared: number, fewer: number, more: number] => {
    const keysOf = (text: string): Set<string> => new Set(signedWords(text).filter(isTaken).map(({ key }) => key));
    const [a, b] = [keysOf(one), keysOf(other)];
    return [[...a].filter((key) => b.has(key)).length, Math.min(a.size, b.size), Math.max(a.size, b.size)];
  };
  const [[shared, fewer], [sharedInAll, , more]] = [sharing(({ counts }) => counts), sharing(() => true)];
  return shared > 0 && (shared > fewer / 2 || sharedInAll > 0.6 * more);
}
