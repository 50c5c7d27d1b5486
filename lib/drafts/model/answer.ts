// Reads a model's answer, which may stand in a code fence or among prose.
import * as v from "valibot";
import { parseJson } from "../../system/json.ts";

const text = v.fallback(v.pipe(v.union([v.string(), v.number()]), v.transform((value) => `${value}`.trim())), "");

/** One malformed item costs only itself. */
function listOf<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  const items = v.array(v.fallback(v.optional(item), undefined));
  return v.fallback(v.pipe(items, v.transform((all) => all.filter((one): one is NonNullable<T> => Boolean(one)))), []);
}

const RoutineSchema = v.object({
  name: text,
  description: text,
  turns: listOf(text),
  triggers: listOf(text),
  steps: listOf(
    v.object({ id: text, do: text, commands: listOf(text), optional: v.fallback(v.boolean(), false), agent: text }),
  ),
  rules: listOf(v.object({ rule: text, basis: text, evidence: listOf(v.object({ turn: text, quote: text })) })),
});

const AnswerSchema = v.object({ routines: v.array(v.unknown()) });

export type AnsweredRoutine = v.InferOutput<typeof RoutineSchema>;

/** The routines of the last JSON object in a reply that has any, or undefined if there is no such object. */
export function readAnswer(reply: string): AnsweredRoutine[] | undefined {
  const ends = [...reply.matchAll(/\}(?!\s*[,\]}])/g)].map(({ index }) => index + 1).slice(-50);
  const starts = [...reply.matchAll(/(?<![:,[]\s{0,40})\{|\{(?=\s*"routines")/g)].map(({ index }) => index).slice(-50);
  for (const end of ends.reverse()) {
    for (const start of starts.filter((at) => at < end)) {
      const answer = parseJson(reply.slice(start, end));
      if (v.is(AnswerSchema, answer)) return v.parse(listOf(RoutineSchema), answer.routines);
    }
  }
  return undefined;
}
