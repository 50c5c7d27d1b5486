import { memoized } from "../system/memo.ts";
import { mentionsSecret, namedSecrets } from "./secrets/named.ts";
import { placedSecrets } from "./secrets/placed.ts";
import { randomSecrets } from "./secrets/random.ts";
import { isPasswordWord, REDACTED, type Span } from "./secrets/values.ts";

/** Raised whenever `redact` learns to find more, so that what was stored before is redacted again. */
export const REDACTION_VERSION = 4;

const MAX_PASSES = 6;

/** Full-width letters, digits and the signs within a value. Those that end a sentence are left, and end a value. */
const FULL_WIDTH = /[\uff02-\uff07\uff0a\uff0b\uff0d-\uff1a\uff1c-\uff1e\uff20-\uff5d\u3000\u00a0]/g;

/** The text in ASCII where it can be, with every character in its place. */
function narrowed(text: string): string {
  return text.replace(FULL_WIDTH, (wide) => wide < "\uff00" ? " " : String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
}

function redactOnce(text: string): string {
  const plain = narrowed(text);
  const spans: Span[] = [...placedSecrets(plain), ...namedSecrets(plain), ...randomSecrets(plain)];
  let result = "";
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= copied) result += text.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}

function redactFully(text: string): string {
  // Taking one secret out can bring the next within a rule's reach.
  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = redactOnce(result);
    if (next === result) break;
    result = next;
  }
  return result;
}

/** A turn has each command and path twice, and a history has many of them again. */
const SHORT_TEXT = 200;
const redactShort = memoized(5000, redactFully);

/**
 * The text with each secret replaced by `[redacted]`. A secret is known by its place, by the name before it or by
 * being random. Redacting twice changes nothing more, and the time is linear in the text's length.
 */
export function redact(text: string): string {
  return text.length > SHORT_TEXT ? redactFully(text) : redactShort(text);
}

/** `redact` for what a person said, which may be nothing but a secret: its name is in the `question`, or unsaid. */
export function redactSaid(text: string, question = ""): string {
  if (/^\s*[!-~]{1,100}\s*$/.test(text) && isPasswordWord(text.trim())) return REDACTED;
  const name = mentionsSecret(question) ? "password: " : "";
  return redact(name + text).slice(name.length);
}
