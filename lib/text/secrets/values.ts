// Judges a value by itself: whether it could be a secret at all, looks like one, or is random.

export const REDACTED = "[redacted]";

/** Where a secret starts and ends in a text. */
export type Span = [start: number, end: number];

/** For each letter from a to z, those that commonly follow it in English and in code. */
const FOLLOWERS = (
  "bcdfgiklmnprstuvwxy aeijlorsuy acehiklorstuy adegilorsuy abcdefgilmnopqrstvwxy aefilortuy aeghilnorsu aeiortuy " +
  "abcdefglmnoprstvxz aeosu aeinsu adefilopstuvy abeilmopsuy acdefgiklnopstuvy abcdfgiklmnoprstuvwx adehiloprstuy " +
  "lu acdefgiklmnoprstuvy acehiklmopqstuwy acehilmoprstuwy abcdefgilmnprst aeio aehinors aceipt elmnopst aeio"
).split(" ");

function kindOf(character: string): "digit" | "upper" | "lower" | "sign" {
  if (character >= "a" && character <= "z") return "lower";
  if (character >= "A" && character <= "Z") return "upper";
  return character >= "0" && character <= "9" ? "digit" : "sign";
}

function isOddPair(first: string, second: string): boolean {
  const [from, to] = [kindOf(first), kindOf(second)];
  if (from !== to && !(from === "upper" && to === "lower")) return true;
  if (from === "digit" || from === "sign") return false;
  return !FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97]?.includes(second.toLowerCase());
}

/**
 * The share of neighbouring characters that would not stand together in a word or a number. It is about 0.7 for
 * random letters and digits, 0.57 for random letters of one case, and under 0.3 for most identifiers.
 */
export function oddness(text: string): number {
  let odd = 0;
  for (let i = 1; i < text.length; i++) if (isOddPair(text.charAt(i - 1), text.charAt(i))) odd++;
  return odd / Math.max(1, text.length - 1);
}

export function isWord(text: string): boolean {
  return /^(?:[A-Z]?[a-z]{2,20}|[A-Z]{3,20})$/.test(text) && oddness(text) < 0.35;
}

/** Hexadecimal digits or a UUID: a hash or an id, unless a name says otherwise. */
export function isHex(text: string): boolean {
  return /^(?:0x[\da-fA-F]+|g?[\da-f-]+|[\dA-F-]+)$/.test(text);
}

const REFERENCE =
  /^(?:\$(?:[{(]|[A-Z_][A-Z_\d]*(?![\w!@#%^&*])|[a-z_]+(?:$|[./:])|\d$)|%\w+%|%s$|[#{]\{|\{[\w.]*\}|@\w+\.\w+$)/;
const PLACEHOLDER = /^(?:<[\w -]+>?$|[*xX•.]{3,}$|\.{3}|…|[^\w\u0080-\uffff]{1,3}$|(?:your|YOUR)[\w-]*$)/;
const KEYWORD = /^(?:true|false|null|none|nil|undefined|string|str|number|int|bool(?:ean)?|any|required|optional)$/i;
const PATH = /^(?:~\/|\.{1,2}[\\/]|[A-Za-z]:[\\/]|\/[a-z]+\/[a-z]+\/|\/[a-z]+\/[\w./-]*$|[a-z]+:\/\/)/;
const CODE =
  /^(?:(?:process\.env|os\.environ|Deno\.env)\b|[a-z_][a-z_.]{2,80}[([].*[)\]]$|[&!]?[A-Za-z_][A-Za-z_.:?]{1,80}[([<](?:[A-Za-z_.,]{0,40}(?:[)\]>][.;,?]?|$))$)/;

/** False for a reference, a placeholder, a path or a piece of code: things that stand where a secret would. */
export function isLiteral(value: string): boolean {
  return value !== "" && !value.includes(REDACTED.slice(0, -1)) &&
    ![REFERENCE, PLACEHOLDER, KEYWORD, PATH, CODE].some((pattern) => pattern.test(value));
}

/** Things with digits or signs in them that turn up in any technical sentence. */
const TECHNICAL = new RegExp(
  [
    String.raw`^[v^~=<>]{0,2}\d+(?:\.\d+)+[\w.+-]*$`,
    String.raw`^[#~+-]?\d[\d,._]*-?(?:[a-zA-Z%]{1,2}|bits?|bytes?|days?|chars?|min|digits?)$|^#\d+$|^\d{4}-\d\d-\d\d`,
    String
      .raw`^[\w./\\@*-]+\.[a-z]{1,5}(?::\d+){0,2}$|^[A-Z]{2,8}-\d{1,5}$|^--?[a-z][a-z-]*(?:=|$)|^[a-z_]{3,20}=[\w.$]+$|^[\w@/-]+@v?\d+\.\d|^\w+::\w`,
    String.raw`^(?:sha|md|aes|rsa|[hre]s|utf|base|oauth|argon|pbkdf|ed|x|u?int|[uif]|http|ipv|pkcs)-?\d+[a-z\d-]{0,6}$`,
  ].join("|"),
  "i",
);

/** Words joined as a name in code or a path would be, with at most a small number among them. */
function isIdentifier(value: string): boolean {
  if (/[^\w.:/-]/.test(value)) return false;
  const parts = value.split(/[_.:/-]+|(?<=[a-z])(?=[A-Z][a-z])/).filter(Boolean);
  const isNumbered = /\d/.test(value);
  return parts.every((part) => /^[A-Za-z]+$|^[a-z]?\d{1,2}[a-z]?$/.test(part)) &&
    oddness(parts.join("").toLowerCase()) < 0.36 &&
    (!isNumbered || parts.length > 1) && parts.filter((part) => /[a-z][A-Z]/.test(part)).length < 2;
}

/** Whether a value is no ordinary word, name, number or path, so that it can be told from the rest of a sentence. */
export function looksSecret(value: string): boolean {
  if (value.length < 6 || !isLiteral(value) || /\s/.test(value) || TECHNICAL.test(value)) return false;
  if (/^[A-Za-z]+$/.test(value)) return value.length >= 10 && oddness(value) >= 0.42;
  return /\d|[A-Za-z][!@#$%^&*+=~?]+[A-Za-z]|^\w{6,}[!@#$%]+$/.test(value) ? !isIdentifier(value) : false;
}

/** Words and a number, such as people make up. A name in code looks the same, so only a sure place tells them apart. */
export function looksChosen(value: string): boolean {
  return /^[A-Za-z][\w.-]{5,}$/.test(value) && /\d/.test(value) && /[a-z]{3}/.test(value) && isLiteral(value) &&
    (!TECHNICAL.test(value) || /^[A-Z][a-z]+-\d+$/.test(value));
}

/** Names that have a digit among their letters by right. */
const NUMBERED_NAME =
  /md5|sha\d|mp[34]|(?<![a-z])(?:s3(?!c[ru])|k3[sd]|h5|v\d)|web3|4j|auth0|sqlite3|python3|boto3|html5|css3|ipv4|a11y|l10n|win1|ext[34]|gtk\d|qt5/i;
const LETTER_FOR: Record<string, string> = { 0: "o", 1: "i", 3: "e", 4: "a", 5: "s", 7: "t" };

/** Whether digits stand in for letters within a word, as they do in a password and hardly anywhere else. */
export function isRespelt(value: string): boolean {
  return value.length >= 7 && value.length <= 24 && !NUMBERED_NAME.test(value) &&
    value.split(/[_!@#$%*-]/).some((part) => {
      const word = part.replace(/\d+$/, "");
      return word.length >= 6 && !isHex(word) && /^[A-Za-z]+(?:[013457]{1,2}[A-Za-z]+)+$/.test(word) &&
        /\d[a-z]{2}|\d[a-z]\D*\d/.test(word) &&
        oddness(word.replace(/\d/g, (digit) => LETTER_FOR[digit] ?? "").toLowerCase()) < 0.26;
    });
}

/** Whether it looks like a secret even where nothing but a nearby word suggests one. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 8 || !looksSecret(value) || isHex(value) || /[()[\]{}<>\\|]|^[\w.-]+\/[\w./-]+$/.test(value)) {
    return false;
  }
  return /\d/.test(value) && /[A-Za-z]/.test(value) &&
    (/[a-z]/.test(value) && /[A-Z]/.test(value) || /[!@#$%^&*]/.test(value) || oddness(value) >= 0.5);
}

/** One word that is likelier a password than a name: short and random, or ending in a year or a run of digits. */
export function isPasswordWord(value: string): boolean {
  return /^[A-Za-z]{2,}[a-z](?:\d{4,}|123)$/.test(value)
    ? !isHex(value)
    : !/[_./-]/.test(value) && looksLikePassword(value);
}

/** Neither ends a value in a script that is written without spaces, nor is part of one. */
const UNSPACED = String.raw`\u2018-\u201f\u3000-\u9fff\uac00-\ud7af\uff00-\uffef`;
const QUOTED = new RegExp(
  String.raw`\\"([^"\n]{1,500})\\"|"((?:[^"\\\n]|\\.){1,4000})"|'([^'\n]{1,4000})'|\x60([^\x60\n]{1,500})\x60|` +
    String.raw`[“‘「『«„] ?([^”’」』»“\n]{1,200}?) ?[”’」』»“]`,
  "y",
);
/** A bare value is judged by this much of it, so that a long word full of names is not read once for each. */
const MAX_JUDGED = 120;
const BARE = new RegExp(
  String
    .raw`["']?(?:(?!&\w{1,40}=|%26[a-z]{3}|;[A-Za-z][\w ]{1,30}=|<\/|\]\]>|\\n|\\["'])[^\s"'\x60${UNSPACED}]|["'](?=\w{1,40}\s)){1,${MAX_JUDGED}}`,
  "y",
);

export interface Value {
  text: string;
  span: Span;
  isQuoted: boolean;
  /** Where the text goes on, after any closing quote. */
  after: number;
}

/** The quoted or bare value that starts at `at`, without the punctuation or the emphasis around it. */
export function valueAt(text: string, at: number): Value | undefined {
  QUOTED.lastIndex = at;
  const quoted = QUOTED.exec(text);
  const inner = quoted?.slice(1).find(Boolean);
  if (quoted && inner) {
    const start = at + quoted[0].indexOf(inner, 1);
    return { text: inner, span: [start, start + inner.length], isQuoted: true, after: QUOTED.lastIndex };
  }
  BARE.lastIndex = at;
  const whole = BARE.exec(text)?.[0];
  if (!whole) return undefined;
  const start = /^\*\*.+\*\*/.test(whole) ? 2 : 0;
  let end = whole.length;
  const closers = `.,;:${whole.includes("(") ? "" : ")"}${whole.includes("{") ? "" : "}"}`;
  while (end > 1 && closers.includes(whole.charAt(end - 1)) && !whole.endsWith("...", end)) end--;
  if (whole.endsWith("**", end) && /\w/.test(whole)) end -= 2;
  return { text: whole.slice(start, end), span: [at + start, at + end], isQuoted: false, after: at + whole.length };
}

/** The span of a secret, with the rest of a value that was too long to be judged whole. */
export function completed(text: string, [start, end]: Span): Span {
  let reached = end;
  // Up to a few closing marks may have been taken off the piece before.
  for (let piece = end - start; piece > MAX_JUDGED - 4 && !/["'\\]/.test(text.charAt(reached)); reached += piece) {
    BARE.lastIndex = reached;
    piece = BARE.exec(text)?.[0].length ?? 0;
  }
  return [start, reached];
}
