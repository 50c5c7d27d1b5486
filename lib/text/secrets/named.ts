// Finds secrets by the name before them. The surer the name and the plainer the assignment, the less the value has to
// look like a secret.
import {
  completed,
  isHex,
  isLiteral,
  isPasswordWord,
  looksChosen,
  looksLikePassword,
  looksSecret,
  oddness,
  type Span,
  type Value,
  valueAt,
} from "./values.ts";

/** `password`: any word may be one. `secret`: a token or a key. `possible`: the name often means something else. */
type Kind = "password" | "secret" | "possible";

const OTHER_PASSWORD = "(?:backup|recovery|verification|2fa|mfa) code|" +
  "contrase[ñn]a|senha|palavra-passe|mot de passe|passwort|kennwort|wachtwoord|has[łl]o|" +
  "[şs]ifre|parola|l[öo]senord|mật khẩu|kata sandi|парол[ьяюе]м?|密[码碼]|口令|授[权權][码碼]|[验驗][证證][码碼]|パスワード|暗証番号|비밀 ?번호|비번|패스워드|암호|" +
  "كلمة (?:المرور|السر)|पासवर्ड|รหัสผ่าน|סיסמה|κωδικός|heslo|salasana|adgangskode|passord|jelszó|zugangsdaten|p@ssword";
const OTHER_SECRET = "clave|chave|clé|jeton|schlüssel|segredo|токен[ау]?|ключ[ау]?|секрет|[密秘金私][钥鑰]|令牌|" +
  "[凭憑][证證据]|トークン|シークレット|キー|鍵|토큰|시크릿|키";

/** For text in lower case: a pattern that ignores case is slower to compile. */
const NAME = new RegExp(
  `(${OTHER_PASSWORD})|(${OTHER_SECRET})|` +
    "pass|pw|secret|token|cred|auth|dsn|key|salt|psk|mnemonic|(?:seed|recovery) phrase|(?<![a-z])(?:pin|pat|t?otp|sk|jwt|iv|licen[cs]e|access)(?![a-z])",
  "g",
);

const PASSWORD =
  /(?:password|passwd|passphrase|passcode|^(?:bind|root|admin|user|db)?pwd?|(?:require|ssh|pg)pass|^masterauth|^psk|^mnemonic|^phrase)$/;
const SECRET = /(?:secret|token|^credentials?|^dsn|(?:api|access|secret|private|account|license|app)key)$/;
const POSSIBLE =
  /^(?:(?:db|store|key)?pass|auth|keys?|creds?|secrets|passwords|salt|pin|pat|t?otp|sk|jwt|iv|licen[cs]e|access)$/;
const KEY_OF =
  /^(?:api|access|secret|private|signing|encryption|account|license|master|app|client|auth|subscription|session|jwt|hmac|aes|admin)$/;

/** Before "pass", these make it a run over something, or what a test does. */
const OTHER_PASS =
  /^(?:first|second|third|one|two|single|multi|last|next|final|render|low|high|all|tests?|must|should|did|is|to)$/;

const PART_END = /[^a-z]+|(?=(?:prod|production|dev|staging|live|old|new)$)/;

/** After a secret's name, these make it the name of something about the secret. */
const ABOUT = new RegExp(
  "^(?:file|path|dir|url|uri|endpoint|name|type|kind|len|length|size|count|limit|budget|usage|cost|max|min|expir\\w+|" +
    "ttl|timeout|ids?|env|var|field|input|label|header|prefix|policy|mode|method|provider|source|store|stdin|ref|" +
    "enabled|required|error|status|format|version|scope|regex|pattern|arn|helper|command|cmd|test|manager|reset)s?$",
);

/** Closing marks, a remark in brackets and a type may stand between a name and its sign. */
const CLOSE = String.raw`(?:\\?["'\x60*_\]]){0,3}(?: ?[(（][^()（）\n]{1,30}[)）]\*{0,2})?`;
const ASSIGNED = new RegExp(
  String.raw`${CLOSE}(?:: ?&?[A-Za-z]{3,10}(?= =))?[ \t]{0,20}(?<sign>[:?]?=(?![=~])>?|:(?!:)|->|→|%3[AD]|\|(?= ))` +
    String.raw`(?:(?:\*\*|__)(?=\s))?(?<gap>(?: [|>]-?(?=\r?\n))?[ \t]{0,20}(?:\r?\n[ \t]{0,20})?)`,
  "y",
);

/** A name that is itself data, with its value in the next element, attribute, field or argument. */
const PAIRED = new RegExp(
  String.raw`(?:"?(?: [\w:]{1,20}="[^"\n]{0,40}"){0,3}>(?:<!\[CDATA\[)?(?=[^<\s]{1,500}(?:<\/|\]\]))|` +
    String
      .raw`<\/\w{1,10}>\s{0,20}<(?:string|value|td)>|["']?(?:,| \{)?\s{1,30}["']?(?:[vV]alue|default)["']? {0,9}[:=] ?|["'], ?(?=["'][^"'\n]{1,500}["']\s?\)))`,
  "y",
);

/** Words that say a value follows. */
const COPULA = /(?:(?:^| )(?:is|was|be|to|now|es|ist|lautet|est|é|è|là|это|-|—|=)|:|[是为為成はがを는은]了?) ?$/;

/** Plain words that follow "the password is" without being one. */
const DESCRIPTION = new RegExp(
  "(?:ed|ing|ble|ive|ory|ly)$|^(?:wrong|(?:in)?correct|(?:in)?valid|empty|blank|weak|strong|short|long|fine|right|" +
    "okay|good|hidden|shown|sent|lost|gone|there|here|below|above|broken|unknown|unset|reset|(?:in)?secure|" +
    "(?:un)?safe|different|plaintext|public|stale|known|case|write|read|none|inherit|include|omit)$",
  "i",
);

/** How far after a name, in characters and in words, a sentence may give the value. */
const REACH = 60;
const REACH_WORDS = 7;
const VALUE_START = /[^\s:=,(<\u3000-\uffef]|[「『]/;

interface Name {
  text: string;
  kind: Kind;
  end: number;
}

function kindOf(name: string, before: string): Kind | undefined {
  const parts = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().split(PART_END).filter(Boolean);
  const isSecret = (part: string, i: number): boolean =>
    SECRET.test(part) || (part === "key" && KEY_OF.test(parts[i - 1] ?? before));
  const sure = parts.findLastIndex((part, i) => PASSWORD.test(part) || isSecret(part, i));
  const at = sure >= 0 ? sure : parts.findLastIndex((part) => POSSIBLE.test(part));
  const suffix = parts.slice(at + 1);
  const isVariable = !/[a-z]/.test(name);
  if (at < 0 || /^(?:OLD)?PWD$|^--no-/.test(name) || /^pub(?:lic)?$/.test(parts[at - 1] ?? "")) return undefined;
  // Some vaults call the secret itself its id.
  if (parts[at] === "secret" && suffix.join() === "id") return "possible";
  if (suffix.some((part) => ABOUT.test(part) && !(isVariable && part === "test"))) return undefined;
  if (sure < 0) {
    const isPass = parts[at] === "pass" &&
      (isVariable || (suffix.length === 0 && !/^\w+-/.test(name) && !OTHER_PASS.test(parts[at - 1] ?? "")));
    return at > 0 && (isPass || (parts[at] === "salt" && isVariable)) ? "password" : "possible";
  }
  if (suffix.length > 0 && !isVariable) return "possible";
  return PASSWORD.test(parts[at] ?? "") ? "password" : "secret";
}

function* names(text: string): Generator<Name> {
  let end = 0;
  // The dotted capital I is the one letter whose lower case is longer.
  const lower = text.replaceAll("İ", "I").toLowerCase();
  for (const { 0: found, 1: password, 2: secret, index } of lower.matchAll(NAME)) {
    if (index < end) continue;
    const word = text.slice(index, index + found.length);
    const lead = text.slice(Math.max(0, index - 40), index);
    const rest = /^[\w-]{0,40}/.exec(text.slice(index + word.length, index + word.length + 40))?.[0] ?? "";
    if (password || secret) {
      const isWhole = word > "\u3000" || !/^[a-zа-я]/.test(lower.charAt(index + word.length));
      if (isWhole) yield { text: word, kind: password ? "password" : "secret", end: index + word.length };
      continue;
    }
    const [, before = "", start = ""] = /(?:([A-Za-z]{1,12}) )?([\w-]*)$/.exec(lead) ?? [];
    const name = start + word + rest.replace(/_+$/, "");
    // A random string has "pw" or "key" in it by chance.
    const isRandom = name.length > 8 && /^[^_-]*$/.test(name) && oddness(name) > 0.45;
    const kind = isRandom ? undefined : kindOf(name, before.toLowerCase());
    end = index - start.length + name.length;
    if (kind) yield { text: name, kind, end };
  }
}

/** A name that often means something else needs a value that hardly could. */
function fitsPossible({ text }: Value, name: string): boolean {
  if (/^-*(?:pin|otp)$/i.test(name)) return /^\d{4,8}$/.test(text);
  // A test runner prints PASS before the name of a test.
  if (/^(?:pass|creds?)$/i.test(name)) return looksSecret(text) && /[A-Za-z]/.test(text) && !/^Test|\//.test(text);
  if (isHex(text)) return text.length >= 24 && !/cache|idempot|primary|sort|partition/i.test(name);
  return looksLikePassword(text) || (!/[a-z]/.test(name) && text.length >= 8 && looksSecret(text));
}

function isCount(value: string, kind: Kind): boolean {
  return /^[\d,._]+[kKmM]?$/.test(value) && value.length < (kind === "password" ? 4 : 10);
}

function assignedValue(text: string, { text: name, kind, end }: Name): Value | undefined {
  ASSIGNED.lastIndex = end;
  const { sign = "", gap = "" } = ASSIGNED.exec(text)?.groups ?? {};
  const value = sign ? valueAt(text, ASSIGNED.lastIndex) : undefined;
  if (!value || !isLiteral(value.text) || (sign === "=" && text[end] === "=" && gap)) return undefined;
  if (kind === "possible") return fitsPossible(value, name) ? value : undefined;
  if (
    isCount(value.text, kind) ||
    (gap.includes("\n") && /[:=]$|^[\w-]+=[^=]/.test(text.slice(value.span[0], value.after)))
  ) {
    return undefined;
  }
  if (looksSecret(value.text) || (kind === "password" && sign !== "|" && looksChosen(value.text))) return value;
  if (gap.includes("\n") || sign === "|") return undefined;
  const isVariable = /^[A-Za-z_.]+$/.test(value.text) && /[a-z][._]|[a-z][A-Z]|^[A-Z_]+$/.test(value.text) &&
    /pass|secret|token|key|cred|\./i.test(value.text);
  if (value.isQuoted) return isVariable || (kind === "secret" && value.text.includes(" ")) ? undefined : value;
  if (sign === "=" && !gap) return /[a-z]/.test(name) && (isVariable || value.text === name) ? undefined : value;
  // With nothing after it on its line, even a plain word is the value of a field.
  const isAlone = /^[ \t]*(?:$|[\r\n，。])/.test(text.slice(value.span[1], value.span[1] + 9));
  return isAlone && !isVariable && !DESCRIPTION.test(value.text) && /^[!-~]{4,}$/.test(value.text) &&
      value.text.toLowerCase() !== name.toLowerCase() && (kind === "password" || /^[a-z-]{8,}$/.test(value.text))
    ? value
    : undefined;
}

function pairedValue(text: string, { text: name, kind, end }: Name): Value | undefined {
  const isFlag = name.startsWith("-") && text[end] === " ";
  PAIRED.lastIndex = end;
  const value = isFlag ? valueAt(text, end + 1) : PAIRED.test(text) ? valueAt(text, PAIRED.lastIndex) : undefined;
  if (!value || !isLiteral(value.text) || (isCount(value.text, kind) && !fitsPossible(value, name))) return undefined;
  if (isFlag && /^[-<>|&]|^(?:flag|option|argument|is|to|and|or|for|in|with|as)$/.test(value.text)) return undefined;
  if (kind === "possible") return fitsPossible(value, name) || (isFlag && looksSecret(value.text)) ? value : undefined;
  // Two strings in a call may be a key and its label, but the name of a setting is followed by its value.
  const isSetting = (!/[a-z]/.test(name) || text[end - name.length - 1] === ".") &&
    !/\s|^[A-Z\d_]+$/.test(value.text) && !mentionsSecret(value.text);
  return text[end + 1] === "," && !looksSecret(value.text) && !isSetting ? undefined : value;
}

/** The argument of a call that the name is part of: `setPassword("X")`, `password.fill("X")`. */
function passedValue(text: string, { kind, end }: Name): Value | undefined {
  const [call] = /^(?:\.\w{1,20})?\((?=["'])/.exec(text.slice(end, end + 24)) ?? [];
  const value = call && kind !== "possible" ? valueAt(text, end + call.length) : undefined;
  return value && looksSecret(value.text) ? value : undefined;
}

/** The value in a sentence: "use this token X", "the password for staging is X", 密码改成X. */
function spokenValue(text: string, name: Name): Value | undefined {
  const { end } = name;
  const isCode = /^[\w./\\(=+|[-]/.test(text.charAt(end)) || text[end - name.text.length - 1] === "$";
  if (isCode && name.text < "\u3000") return undefined;
  const sentence = /^(?:[^\n。;}.!?]|[.!?](?! ))*/.exec(text.slice(end, end + REACH))?.[0] ?? "";
  for (let at = 0, count = 0; count < REACH_WORDS; count++) {
    const skipped = sentence.slice(at).search(VALUE_START);
    if (skipped < 0) break;
    at += skipped;
    const value = valueAt(text, end + at);
    if (value && isSpokenSecret(text, name, { value, between: sentence.slice(0, at), count })) return value;
    at = Math.max(at + 1, (value?.after ?? 0) - end);
  }
  return undefined;
}

interface Mention {
  value: Value;
  /** The text between the name and the value, and the number of words in it. */
  between: string;
  count: number;
}

function isSpokenSecret(text: string, { text: name, kind }: Name, { value, between, count }: Mention): boolean {
  if (value.text.length < 4) return false;
  const isAnnounced = COPULA.test(between.toLowerCase());
  const isNext = count === 0 && between.trim().length <= 2;
  if (isHex(value.text) && value.text.length >= 16) {
    // Further off, forty digits are a commit and a UUID is an id.
    const isClose = isNext || isAnnounced || (count <= 2 && !/^.{40}$|-/.test(value.text));
    return isClose && !/(?:commit|hash|sha\d*|\bid)(?: is)?\W*$/i.test(between) &&
      (kind !== "possible" || fitsPossible(value, name));
  }
  if (kind === "possible") {
    return (isNext || (isAnnounced && count <= 4) || /^(?:creds|passwords)$/i.test(name)) && fitsPossible(value, name);
  }
  if (looksLikePassword(value.text) || isPasswordWord(value.text)) return true;
  const isPassword = kind === "password" && (isAnnounced || isNext);
  if (isPassword ? looksSecret(value.text) || looksChosen(value.text) : isAnnounced && looksSecret(value.text)) {
    return !isCount(value.text, kind) && (count <= 1 || kind === "password") && !/[/(]/.test(value.text);
  }
  return kind === "password" && isPlainPassword(text, value, between);
}

/** A plain word is the password if it is quoted or ends the sentence, unless it describes one. */
function isPlainPassword(text: string, value: Value, between: string): boolean {
  if (/(?: is|:) $/.test(between) && /^[a-z]{3,}(?:-[a-z]{4,}){2,}$/i.test(value.text)) return true;
  if (value.isQuoted && /^ (?:(?:for|of|to|on) .* is )?$/.test(between)) return isLiteral(value.text);
  if (!/^(?: is | ?(?:就?是|[改设設]置?[为為成]) ?)$/.test(between) || !isLiteral(value.text)) return false;
  return value.isQuoted || (/^[a-z\d]{4,40}$/i.test(value.text) && !DESCRIPTION.test(value.text) &&
    /^(?:$|[\n.,，。])/.test(text.charAt(value.span[1])));
}

/** The value in the first row of a table whose column has the name. */
function spanInColumn(text: string, { kind, end }: Name): Span | undefined {
  const ahead = text.slice(end, end + 200);
  const [header, sign = ","] = /^ *(?:([|,\t]).*)?\r?\n(?:[|: -]{3,}\r?\n)?/.exec(ahead) ?? [];
  if (!header || kind === "possible") return undefined;
  const column = (text.slice(Math.max(0, end - 200), end).split("\n").at(-1) ?? "").split(sign).length - 1;
  const cells = ahead.slice(header.length).split(/\r?\n/)[0]?.split(sign) ?? [];
  const cell = cells[column]?.trim() ?? "";
  if (cells.length < 2 || !looksLikePassword(cell)) return undefined;
  const start = end + ahead.indexOf(cell, header.length);
  return [start, start + cell.length];
}

/** The value under a heading, or in the fenced block after the name. */
function valueBelow(text: string, { kind, end }: Name): Value | undefined {
  const [gap] = /^[*:]{0,3}[ \t]*\r?\n\s*(?:```\w*\s+)?/.exec(text.slice(end, end + 40)) ?? [];
  const value = gap && kind !== "possible" ? valueAt(text, end + gap.length) : undefined;
  return value && (looksLikePassword(value.text) || /^[\da-f]{24,}$/.test(value.text)) ? value : undefined;
}

/** A passphrase or a wallet's recovery phrase is several plain words. */
function phraseSpan(text: string, { text: name, end }: Name): Span | undefined {
  if (!/phrase$|mnemonic$/i.test(name)) return undefined;
  const [, lead = "", words] = /^(\W{0,2}[:=]\W{0,3}| is:? )((?:[a-z]{3,12} ){2,23}[a-z]{3,12})(?=[.,"']|\r?$)/m
    .exec(text.slice(end, end + 330).split("\n")[0] ?? "") ?? [];
  return words && !/\b(?:the|not|and|for)\b/.test(words)
    ? [end + lead.length, end + lead.length + words.length]
    : undefined;
}

/** An app password or a recovery code is shown, and so pasted, in groups of four. */
function groupedSpan(text: string, { kind, end }: Name): Span | undefined {
  const grouped = /^(["']? ?[:=] ?| is:? |[是为] ?)((?:[A-Za-z\d]{4} ){3,7}[A-Za-z\d]{4}(?:-[!-~]*)?)(?![\w=])/;
  const [, lead = "", groups] = (kind !== "possible" && grouped.exec(text.slice(end, end + 120))) || [];
  // Words of four letters make sentences too.
  const isRandom = groups && groups.split(" ", 4).reduce((sum, group) => sum + oddness(group), 0) > 1;
  return isRandom ? [end + lead.length, end + lead.length + groups.length] : undefined;
}

export function mentionsSecret(text: string): boolean {
  return names(text).some(({ kind }) => kind !== "possible");
}

export function* namedSecrets(text: string): Generator<Span> {
  let found = 0;
  for (const name of names(text)) {
    if (name.end <= found) continue;
    const span = phraseSpan(text, name) ?? groupedSpan(text, name) ?? spanInColumn(text, name) ??
      (assignedValue(text, name) ?? pairedValue(text, name) ?? passedValue(text, name) ?? spokenValue(text, name) ??
        valueBelow(text, name))?.span;
    if (!span) continue;
    const whole = completed(text, span);
    found = whole[1];
    yield whole;
  }
}
