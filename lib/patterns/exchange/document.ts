// Reading a file that is to be imported, whichever kind it is.
import * as v from "valibot";
import type { Decision, Invocation } from "../../memory/mod.ts";
import { UserError } from "../../system/errors.ts";
import { isObject } from "../../system/json.ts";
import type { Period } from "../../system/pauses.ts";
import { parseYaml } from "../../text/yaml.ts";

export interface PortablePattern {
  decisions: Decision[];
  turns: Invocation[];
}

/** Memory as it leaves one machine and enters another. */
export interface PortableMemory {
  /** The project that it came from, if the file says. */
  project?: string | undefined;
  patterns: PortablePattern[];
  /** Turns that count towards no pattern. */
  uncounted: Invocation[];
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

/** A list, which may be left out. */
export function listOf<T extends v.GenericSchema>(item: T): v.NullishSchema<v.ArraySchema<T, "a list">, []> {
  return v.nullish(v.array(item, "a list"), []);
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

/** The two sides of a git conflict, which merge like any two exports; else just the text. */
export function sidesOf(text: string): string[] {
  if (!/^<{7} /m.test(text)) return [text];
  const sides = { "<": [] as string[], "=": [] as string[] };
  let mark = ">";
  for (const line of text.split("\n")) {
    if (/^(?:<{7}|\|{7}|={7}|>{7})(?:\s|$)/.test(line)) mark = line.charAt(0);
    else for (const side of ["<", "="] as const) if (mark === side || mark === ">") sides[side].push(line);
  }
  return Object.values(sides).map((lines) => lines.join("\n"));
}

/** A list item that starts with an id, and all the lines that are indented under it. */
const ITEM = /^( *)- id: .*\n(?:\1 .*\n| *\n)*/gm;

/** The parser takes some sixty times a text's size, so each turn is parsed alone and then put back in its place. */
export function parseLongYaml(text: string, fileName: string): unknown {
  const marker = crypto.randomUUID();
  const items: unknown[] = [];
  let restored = 0;
  const restore = (value: unknown): unknown => {
    if (value === marker) return items[restored++];
    if (!isObject(value)) return Array.isArray(value) ? value.map(restore) : value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, restore(inner)]));
  };
  try {
    const outline = text.replaceAll("\r\n", "\n").replace(ITEM, (item, indent) => {
      // The parser's texts are chains of small pieces, many times the size of a copy.
      items.push(...structuredClone(parseYaml(item, fileName)) as unknown[]);
      return `${indent}- ${marker}\n`;
    });
    const document = restore(parseYaml(outline, fileName));
    if (restored === items.length) return document;
  } catch {
    // Items that refer to each other need the whole text, and so does the position of a fault.
  }
  return parseYaml(text, fileName);
}
