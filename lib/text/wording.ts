// How mo's own sentences come out in the user's language.
import type { Language } from "./language.ts";
import { traditionalAt } from "./traditional.ts";

/** A code point that Unicode reserves for a program's own use. The character after it is the user's. */
const KEEP = "\ufdd0";

function toTraditional(text: string): string {
  let written = "";
  for (let at = 0; at < text.length;) {
    const next = text[at] === KEEP ? text.charAt(++at) : traditionalAt(text, at);
    written += next;
    at += next.length;
  }
  return written;
}

function keep(text: string): string {
  return text.replace(/[\u3400-\u9fff\ufdd0]/g, `${KEEP}$&`);
}

/** A copy with every string changed, in lists and plain objects too. What a function is given is kept from change. */
function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (typeof value === "function") {
    return (...values: unknown[]) => mapText(value(...values.map((given) => mapText(given, keep))), change);
  }
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (!(value instanceof Object) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, change)]));
}

/**
 * An area's table of sentences, by language. The Chinese one is written in Simplified characters, and the Traditional
 * one is made from it. Names, paths and the user's words go in as arguments, which come out as they went in. An entry
 * only places its arguments: shorten or compare them before the call.
 */
export function wording<Table>(english: Table, chinese: NoInfer<Table>): (language: Language) => Table {
  let traditional: Table | undefined;
  return (language) => {
    if (language === "zh-Hant") return traditional ??= mapText(chinese, toTraditional) as Table;
    return language === "zh" ? chinese : english;
  };
}
