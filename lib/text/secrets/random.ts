// Finds secrets that have no name, by their being random. Hashes, ids, paths and URLs are random too, and stay.
import { isHex, isLiteral, isRespelt, isWord, oddness, type Span } from "./values.ts";

const RUN = /(?<![\w+/.~-])[\w+/.~-]{16,}={0,2}/g;
const WITH_SIGNS = /(?<![^\s"'`:=\u3000-\uffef])[\w!@#$%^&*+?~-]{7,64}(?=[.,]?(?:[\s"'`\u3000-\uffef]|$))/g;

/** Prefixes and shapes of ids that services hand out, and of public keys and checksums. */
const ID = new RegExp(
  "^(?:(?:(?:srv)?toolu|msg|msgbatch|req|call|resp|rs|fc(?!-)|run|thread|asst|file|chatcmpl|cmpl|batch|cus|sub|price|prod|" +
    "pi|pm|ch|evt|acct|in|txn|ord|order|usr|user|org|proj|prj|dpl|team|ses|session|job|task|trace|id)[_-]|" +
    "[A-Z]{1,8}_[kl][wAg]|MD\\w{1,2}[O6]|sha\\d{1,3}-|0[0-7][\\dA-HJKMNP-TV-Z]{24}$|c[l-m][a-z\\d]{23}$|" +
    "Qm\\w{44}$|bafy|AAAA[BCE]\\d)",
);

/** What comes before a value that is said to be an id or a hash, or that is part of a URL or of a Windows path. */
const HARMLESS_LEAD = new RegExp(
  String.raw`(?:(?:(?<![a-z])(?:u?u?ids?|ID)|[a-z]I[dD]s?|(?:[Hh]ash|HASH|sha\d*|SHA\d*|md5|h1|[Cc]ommit|[Dd]igest|` +
    String.raw`[Cc]hecksum|integrity|[Ee][Tt]ag|[Ff]ingerprint|[Cc]ursor|[Bb]ranch|checkout))(?: is)?\W{1,5}|` +
    String.raw`base64,|:\/\/\S*|(?:\b[A-Za-z]:|[.%])\\\S*|\w\\)$`,
);

const SECRET_PREFIX = /^(?:key|token|tok|secret|api|live|test|prod|sk|pat|access|auth)$/i;

/** A hexadecimal key or a UUID, with a few parts before it and perhaps a checksum after. */
const LED_HEX =
  /^([A-Za-z\d]+)(?:[_.-][A-Za-z\d]{1,16}){0,3}[_.-](?:[\da-f]{32,}(?:[_-][\da-f]+)?|([\da-f]{8}-[\da-f-]{27}))$/;
const HASH_LEAD = /^(?:git|rev|ref|tag|pr|te?mp|img|obj|blob|tree|pack|cache|build|app|lib|src|dev|main|md5|v\d+)$/i;

/** Providers put a few letters before a hexadecimal key, or a random id. */
function isProvidersLead(lead: string): boolean {
  return /^[a-z][a-z\d]{1,4}$/i.test(lead)
    ? !HASH_LEAD.test(lead)
    : lead.length >= 12 && !isHex(lead) && oddness(lead) >= 0.4;
}

function isRandom(text: string): boolean {
  const parts = text.replace(/=+$/, "").split(/[_.~-]+/);
  const isPrefixed = parts.slice(0, 3).some((part) => SECRET_PREFIX.test(part));
  const [, lead, uuid] = LED_HEX.exec(text) ?? [];
  if (lead && (isPrefixed || (!uuid && isProvidersLead(lead)))) return true;
  // Several words and a random end make the name of a branch, a host or a container.
  if (!isPrefixed && text.split("-").slice(0, -1).filter(isWord).length >= 2 && oddness(text) < 0.6) return false;
  const rest = parts.filter((part) => !isWord(part) && !(isHex(part) && part.length !== 5) && !/^\d+T\d+Z?$/.test(part))
    .join("");
  const kinds = [/[a-z]/, /[A-Z]/, /\d/].filter((kind) => kind.test(rest)).length;
  if (rest.length < (kinds === 3 ? 16 : 20) || new Set(rest).size < 9) return false;
  return oddness(rest) >= (rest.length < 20 ? 0.56 : rest.length < 32 ? 0.44 : 0.4);
}

/** Base64 has slashes as well, but no words between them. */
function isPathOrHost(run: string): boolean {
  if (/\.[a-z][a-z\d]{0,4}$/.test(run)) return true;
  if (!run.includes("/")) return false;
  const segments = run.split("/").filter(Boolean);
  const words = segments.filter((segment) => /^[a-z._-]{3,}$/.test(segment) || (segment.length > 3 && isWord(segment)));
  const isLongBase64 = run.length >= 80 && words.length === 0 && !run.includes("-");
  return /^[.~]|\.\w+\//.test(run) || words.length >= 2 || words[0] === segments[0] ||
    (/[_-]/.test(run) && !isLongBase64);
}

/** What people make of the rule that a password needs a capital, a digit and a sign. */
const RULE_ABIDING =
  /^[A-Z](?:[a-z]{2,}[A-Za-z]*(?:\d{2,}[!@#$%*]+|[@!$]\d{3,}!?)|(?=.*\d[a-z])[A-Za-z\d]{6,}[!@#$%*]+)$/;

/** A generated password: letters of both cases, digits and signs, in no order. */
function isRandomWithSigns(word: string): boolean {
  return word.length >= 12 && /[!@#$%^&*].*\w/.test(word) && /[a-z]/.test(word) && /[A-Z]/.test(word) &&
    /\d/.test(word) &&
    !/%[\dA-F]{2}.*%[\dA-F]{2}|^[@#]\w+$/.test(word) && oddness(word.replace(/[\W_]/g, "")) >= 0.5 && isLiteral(word);
}

export function* randomSecrets(text: string): Generator<Span> {
  const hasHarmlessLead = (at: number): boolean => HARMLESS_LEAD.test(text.slice(Math.max(0, at - 200), at));
  for (const { 0: whole, index } of text.matchAll(RUN)) {
    let end = whole.length;
    while (whole[end - 1] === ".") end--;
    // The rest of an escape, such as `\n` or `%3D`, is no part of the value.
    const start = (/^(?:\\n|%[23][\dA-F])/.exec(text.charAt(index - 1) + whole.slice(0, 2))?.[0].length ?? 1) - 1;
    const run = whole.slice(start, end);
    if (!isRandom(run) || isPathOrHost(run) || ID.test(run)) continue;
    const checksum = run.endsWith("=") ? /^\w*/.exec(text.slice(index + end, index + end + 16))?.[0] : "";
    if (!hasHarmlessLead(index + start)) yield [index + start, index + end + (checksum?.length ?? 0)];
  }
  if (!/\w[!@#$%^&*]|[!@#$%^&*]\w|[A-Za-z][013457]{1,2}[a-z]/.test(text)) return;
  for (const { 0: word, index } of text.matchAll(WITH_SIGNS)) {
    if ((isRandomWithSigns(word) || RULE_ABIDING.test(word) || isRespelt(word)) && !hasHarmlessLead(index)) {
      yield [index, index + word.length];
    }
  }
}
