// Reading a file that is to be imported, whichever kind it is.
import * as v from "valibot";
import type { Decision, Invocation, Quote } from "../../memory/mod.ts";
import { UserError } from "../../system/errors.ts";
import { isObject, parseJson } from "../../system/json.ts";
import type { Period } from "../../system/pauses.ts";
import { parseYaml } from "../../text/yaml.ts";

export interface PortablePattern {
  decisions: Decision[];
  turns: Invocation[];
}

export interface PortableRule {
  rule: string;
  check?: unknown;
  quotes: Quote[];
}

/** Memory as it leaves one machine and enters another. */
export interface PortableMemory {
  /** The project that it came from, if the file says. */
  project?: string | undefined;
  patterns: PortablePattern[];
  /** Turns that count towards no pattern. */
  uncounted: Invocation[];
  /** The project's private rules. */
  rules?: PortableRule[];
  declinedRules?: PortableRule[];
  forgottenTurns: string[];
  forgottenPeriods: Required<Period>[];
}

/** Any date, as an ISO timestamp. One without a zone is in UTC. */
export const TimeSchema = v.pipe(
  v.string("a date"),
  v.transform((text) => Date.parse(text.replace(/T[\d:.]+$/, "$&Z"))),
  v.number("a date"),
  v.transform((time) => new Date(time).toISOString()),
);

/** A list item, which may be a mapping packed into one line of JSON. */
export function itemOf<T extends v.GenericSchema>(schema: T): v.GenericSchema<unknown, v.InferOutput<T>> {
  const unpack = (item: unknown): unknown =>
    typeof item === "string" && item.startsWith("{") ? parseJson(item) ?? item : item;
  return v.pipe(v.unknown(), v.transform(unpack), schema);
}

type ListSchema<T> = v.NullishSchema<v.ArraySchema<v.GenericSchema<unknown, T>, "a list">, []>;

/** A list, which may be left out. */
export function listOf<T extends v.GenericSchema>(schema: T): ListSchema<v.InferOutput<T>> {
  return v.nullish(v.array(itemOf(schema), "a list"), []);
}

/** @throws {UserError} naming the first value that is wrong. A schema's message says what was wanted. */
export function parseImported<T extends v.GenericSchema>(
  schema: T,
  value: unknown,
  { fileName, place = "" }: { fileName: string; place?: string },
): v.InferOutput<T> {
  const { output, issues } = v.safeParse(schema, value, { abortEarly: true, message: () => "valid" });
  if (!issues) return output;
  const [{ path = [], message, input }] = issues;
  const steps = path.map(({ key }) => typeof key === "number" ? `[${key}]` : `.${String(key)}`);
  const where = (place + steps.join("")).replace(/^\./, "");
  throw new UserError(
    `Cannot import "${fileName}": ${where} is ${input === undefined ? "missing" : `not ${message}`}`,
    {
      remedy: "Correct it, or export the file again. Nothing was imported.",
    },
  );
}

/** The lines of a file, with only one side of each git conflict: "<" is ours and "=" theirs. */
function* sideOf(text: string, side: string): Generator<string> {
  let mark = ">";
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (/^(?:<{7}|\|{7}|={7}|>{7})(?:\s|$)/.test(line)) mark = line.charAt(0);
    else if (mark === side || mark === ">") yield line.replace(/\r(?=\n?$)/, "");
  }
}

/** The text in pieces: each list item that starts with an id, with its indentation, and each other line alone. */
function* piecesOf(lines: Iterable<string>): Generator<{ text: string; indent: string | undefined }> {
  let piece: { text: string; indent: string | undefined } | undefined;
  for (const line of lines) {
    if (piece?.indent !== undefined && (line.startsWith(`${piece.indent} `) || !line.trim())) piece.text += line;
    else {
      if (piece) yield piece;
      piece = { text: line, indent: /^( *)- id: /.exec(line)?.[1] };
    }
  }
  if (piece) yield piece;
}

/** The parser takes some sixty times a text's size, so each turn is parsed alone and put back packed. */
function parseByItem(lines: Iterable<string>, fileName: string): unknown {
  const marker = crypto.randomUUID();
  const items: string[] = [];
  const outline: string[] = [];
  for (const { text, indent } of piecesOf(lines)) {
    if (indent !== undefined) items.push(JSON.stringify(parseYaml(text, fileName)).slice(1, -1));
    outline.push(indent === undefined ? text : `${indent}- ${marker}\n`);
  }
  items.reverse();
  const restore = (value: unknown): unknown => {
    if (value === marker) return items.pop();
    if (!isObject(value)) return Array.isArray(value) ? value.map(restore) : value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, restore(inner)]));
  };
  const document = restore(parseYaml(outline.join(""), fileName));
  if (items.length > 0) throw new SyntaxError("What looked like an item was part of a text");
  return document;
}

/** The YAML in a file, or in each side of it if it has git's conflict markers. @throws {YamlError} */
export function* documentsIn(text: string, fileName: string): Generator<unknown> {
  for (const side of /(?:^|\n)<{7} /.test(text) ? "<=" : "<") {
    try {
      yield parseByItem(sideOf(text, side), fileName);
    } catch {
      // Items that refer to each other need the whole text, and so does the position of a fault.
      yield parseYaml([...sideOf(text, side)].join(""), fileName);
    }
  }
}
