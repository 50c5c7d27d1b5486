import * as v from "valibot";
import { asArray, asObject, type JsonObject } from "../../system/json.ts";
import type { YamlPath } from "../../text/yaml.ts";
import { word } from "../fields.ts";
import type { Linked } from "../graph.ts";
import type { Route } from "../steps.ts";

/** What can be made out of a step, however faulty, so that one mistake does not hide the others. */
export interface Sketch extends Linked {
  path: YamlPath;
  raw: JsonObject;
  route: Route[];
  /** The answers that decide its route, and where they are written. */
  decision?: { path: YamlPath; choices: string[] };
}

/** The value as a word, or empty if it is none. The shape check reports those. */
export function wordOf(value: unknown): string {
  return v.parse(v.fallback(word, ""), value);
}

function decisionIn(raw: JsonObject): [YamlPath, unknown] | undefined {
  if (raw.output_choices !== undefined) return [["output_choices"], raw.output_choices];
  const field = Object.entries(asObject(raw.schema)).find(([, spec]) => asObject(spec).type === "enum");
  return field && [["schema", field[0], "choices"], asObject(field[1]).choices];
}

export function sketchStep(value: unknown, index: number): Sketch {
  const raw = asObject(value);
  const path = ["composition", "steps", index];
  const mayRoute = !["agent", "generate", "tool"].includes(wordOf(raw.kind));
  const decision = mayRoute ? decisionIn(raw) : undefined;
  return {
    path,
    raw,
    id: wordOf(raw.id),
    depends_on: asArray(raw.depends_on).map(wordOf),
    on_failure: wordOf(raw.on_failure),
    route: asArray(mayRoute && raw.route).map(asObject).map(({ when, to }) => ({ when: wordOf(when), to: wordOf(to) })),
    ...(decision && { decision: { path: [...path, ...decision[0]], choices: asArray(decision[1]).map(wordOf) } }),
  };
}
