/**
 * Whether `typed` is one slip from `meant`. The shorter the word, the fewer slips are allowed, since most short
 * words are one letter from another: swapped letters from four, a lost or added one from six, a wrong one from eight.
 */
export function isTypo(typed: string, meant: string): boolean {
  const extra = typed.length - meant.length;
  if (meant.length < 4 || extra > 1 || extra < -1 || typed[0] !== meant[0] || typed === meant) return false;
  let at = 1;
  while (typed[at] === meant[at]) at++;
  if (extra === 1) {
    return (meant.length >= 6 || typed[at] === typed[at - 1]) && at < meant.length &&
      typed.slice(at + 1) === meant.slice(at);
  }
  if (extra === -1) return meant.length >= 6 && typed.slice(at) === meant.slice(at + 1);
  const swapped = typed[at] === meant[at + 1] && typed[at + 1] === meant[at];
  if (swapped) return typed.slice(at + 2) === meant.slice(at + 2);
  return meant.length >= 8 && typed.slice(at + 1) === meant.slice(at + 1);
}
