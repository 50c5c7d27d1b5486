/** Words whose ending only looks like a suffix, or that would fall together with another word. */
const WHOLE = " alias always analysis bias canvas comment css dns document during embed experiment express " +
  "https ios kubernetes news note plane postgres production redis series setting speed station string theme ";

const IRREGULAR: Record<string, string> = {
  broke: "break",
  built: "build",
  found: "find",
  froze: "freeze",
  frozen: "freeze",
  hidden: "hide",
  indices: "index",
  ran: "run",
  rewritten: "rewrite",
  rewrote: "rewrite",
  sent: "send",
  shown: "show",
  threw: "throw",
  thrown: "throw",
  written: "write",
  wrote: "write",
};

function singular(word: string): string {
  if (!word.endsWith("s") || word.endsWith("ss") || word.endsWith("us")) return word;
  return word.endsWith("ies") && word.length > 4 ? `${word.slice(0, -3)}y` : word.slice(0, -1);
}

function withoutTense(word: string): string {
  if (word.endsWith("ied")) return `${word.slice(0, -3)}y`;
  const cut = word.endsWith("ing") ? 3 : word.endsWith("ed") && !word.endsWith("eed") ? 2 : 0;
  if (cut === 0) return word;
  const root = word.slice(0, -cut);
  if (root.length < 3 || !/[aeiouy]/.test(root)) return word;
  const last = root.charAt(root.length - 1);
  return root.length > 3 && last === root.charAt(root.length - 2) && !"sfz".includes(last) ? root.slice(0, -1) : root;
}

function withoutDerivation(word: string): string {
  if (word.length < 8) return word;
  if (word.endsWith("ification")) return `${word.slice(0, -7)}y`;
  if (word.endsWith("ization") || word.endsWith("isation")) return `${word.slice(0, -7)}iz`;
  if (word.endsWith("tion") || word.endsWith("ssion")) return word.slice(0, -3);
  return word.length > 9 && word.endsWith("ment") ? word.slice(0, -4) : word;
}

/** What the inflected forms of a lower-case English word share. It need not be a word itself. */
export function stem(word: string): string {
  if (word.length < 3 || WHOLE.includes(` ${word} `)) return word;
  const one = Object.hasOwn(IRREGULAR, word) ? IRREGULAR[word] ?? word : word.length > 3 ? singular(word) : word;
  if (WHOLE.includes(` ${one} `)) return one;
  let root = withoutDerivation(withoutTense(one));
  if (root.length > 3 && root.endsWith("e")) root = root.slice(0, -1);
  if (root.length > 3 && root.endsWith("ll")) root = root.slice(0, -1);
  return root.length > 5 && (root.endsWith("is") || root.endsWith("ys")) ? `${root.slice(0, -1)}z` : root;
}
