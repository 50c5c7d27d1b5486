// Reads a model's answer, which may stand in a code fence or among prose.
import * as v from "valibot";
import { jsonFaultOffset } from "../../system/damage.ts";
import { parseJson } from "../../system/json.ts";
import { oneLine } from "../../text/printable.ts";

const text = v.fallback(v.pipe(v.union([v.string(), v.number()]), v.transform((value) => `${value}`.trim())), "");

/** The digest shows an id in brackets, and a model may copy them. */
const turnId = v.pipe(text, v.transform((id) => id.replace(/^\[(.*)\]$/, "$1")));

/** One malformed item costs only itself, and a lone item is a list of one. */
function listOf<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  const read = (value: unknown): T[] =>
    [value].flat().flatMap((one) => {
      const { success, output } = v.safeParse(item, one);
      return success && output ? [output] : [];
    });
  return v.optional(v.pipe(v.unknown(), v.transform(read)), []);
}

const ruleEntries = { rule: text, basis: text, evidence: listOf(v.object({ turn: turnId, quote: text })) };

const RoutineSchema = v.object({
  name: v.optional(v.pipe(text, v.transform((name) => oneLine(name, 60))), ""),
  description: text,
  turns: listOf(turnId),
  triggers: listOf(text),
  steps: listOf(v.object({
    id: text,
    do: text,
    commands: listOf(text),
    optional: v.optional(v.pipe(v.unknown(), v.transform((value) => /^(?:true|yes)$/i.test(`${value}`))), false),
    agent: text,
  })),
  rules: listOf(v.object(ruleEntries)),
});

const RuleSchema = v.object({ ...ruleEntries, replaces: text });

/** A routine has `rules` too, and is no answer. */
const AnswerSchema = v.union([
  v.object({ routines: v.array(v.unknown()), rules: v.optional(v.unknown()) }),
  v.object({ rules: v.array(v.unknown()), routines: v.nullish(v.never()), name: v.optional(v.never()) }),
]);

export type AnsweredRoutine = v.InferOutput<typeof RoutineSchema>;

export type AnsweredRule = v.InferOutput<typeof RuleSchema>;

export interface ModelAnswer {
  routines: AnsweredRoutine[];
  /** Undefined if it does not speak of rules at all. */
  rules: AnsweredRule[] | undefined;
}

/** Models and people leave them in JSON. Each gives way to a space, so that every offset stays. */
function withoutTrailingCommas(json: string): string {
  return json.replace(/("(?:[^"\\\n]|\\.)*")|,(?=\s*[\]}])/g, (_, text?: string) => text ?? " ");
}

/** The line, from 1, at which the JSON of an answer that cannot be read goes wrong. */
export function faultyLine(reply: string): number | undefined {
  const start = reply.search(/\{\s*"/);
  const json = withoutTrailingCommas(reply.slice(start, reply.lastIndexOf("}") + 1 || undefined));
  const isFaulty = start >= 0 && parseJson(json) === undefined;
  return isFaulty ? reply.slice(0, start + jsonFaultOffset(json)).split("\n").length : undefined;
}

/** The last JSON object in a reply that has a list of routines or rules, or undefined if there is none. */
export function readAnswer(written: string): ModelAnswer | undefined {
  const reply = withoutTrailingCommas(written);
  const ends = [...reply.matchAll(/\}(?!\s*(?:[\]}]|,\s*["{]))/g)].map(({ index }) => index + 1).slice(-50);
  const starts = [...reply.matchAll(/(?<!(?:"\s*:|[,[])\s{0,40})\{|\{(?=\s*"(?:routines|rules)")/g)].map(({ index }) =>
    index
  )
    .slice(-50);
  for (const end of ends.reverse()) {
    for (const start of starts.filter((at) => at < end)) {
      const answer = parseJson(reply.slice(start, end));
      if (!v.is(AnswerSchema, answer)) continue;
      const rules = answer.rules === undefined ? undefined : v.parse(listOf(RuleSchema), answer.rules);
      return { routines: v.parse(listOf(RoutineSchema), answer.routines), rules };
    }
  }
  return undefined;
}
