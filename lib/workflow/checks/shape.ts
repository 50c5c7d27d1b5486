import type * as v from "valibot";
import { asArray, asObject, isObject } from "../../system/json.ts";
import { oneLine } from "../../text/printable.ts";
import { closestName, suggest } from "../../text/spelling.ts";
import type { YamlPath } from "../../text/yaml.ts";
import { error, type UnplacedProblem, warning } from "../problem.ts";

/** The parts of a valibot schema that say which keys it knows. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  value?: Shape;
  entries?: Record<string, Shape>;
  key?: unknown;
  options?: unknown;
  literal?: unknown;
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.length ? "a list" : "an empty list";
  if (isObject(value)) return "a mapping";
  return typeof value === "string" ? `"${oneLine(value, 40)}"` : String(value ?? "empty");
}

function subject(path: YamlPath): string {
  const last = path.at(-1);
  if (last === undefined) return "A workflow";
  return typeof last === "number" ? `Item ${last + 1} of "${path.at(-2)}"` : `"${last}"`;
}

function remedyFor({ input, message, expected }: v.BaseIssue<unknown>): string {
  if (message === "a list" && typeof input !== "object") return `Write it as [${oneLine(String(input), 40)}].`;
  if (/^(?:text|a word)/.test(message) && typeof input !== "string" && input !== null && !Array.isArray(input)) {
    return "Put it in quotes.";
  }
  return suggest(String(input), expected?.match(/(?<=")[\w-]+(?=")/g) ?? [], `Change it to ${message}.`);
}

function fromIssue(issue: v.BaseIssue<unknown>, path: YamlPath): UnplacedProblem {
  const holder = issue.path?.at(-1)?.input;
  const key = String(path.at(-1));
  const tags = issue.type === "variant" && isObject(holder) && issue.expected?.match(/(?<=")\w+(?=")/g);
  if (issue.input === undefined && isObject(holder)) {
    const owner = typeof holder.id === "string" ? `Step "${holder.id}"` : subject(path.slice(0, -1));
    const typed = Object.keys(holder).slice(0, 50).find((name) => closestName(name, [key]));
    const remedy = typed
      ? `Did you mean "${key}" for "${typed}"?`
      : `Add "${key}"${tags ? `: ${tags.join(", ")}` : ""}.`;
    return error(path.slice(0, -1), `${owner} needs "${key}"`, remedy);
  }
  const wanted = tags ? { ...issue, message: `one of ${tags.join(", ")}` } : issue;
  return error(path, `${subject(path)} must be ${wanted.message}, not ${shown(issue.input)}`, remedyFor(wanted));
}

/** The schema's complaints in our words, one for each value. */
export function* shapeErrors(issues: readonly v.BaseIssue<unknown>[]): Generator<UnplacedProblem> {
  let previous: string | undefined;
  for (const issue of issues) {
    const path = (issue.path ?? []).map(({ key }) => typeof key === "number" ? key : String(key));
    if (path.join("\n") !== previous) yield fromIssue(issue, path);
    previous = path.join("\n");
  }
}

/** Warnings for the keys that the schema would drop, and errors where it would take a list for a mapping. */
export function* strayKeys(shape: Shape, value: unknown, path: YamlPath = []): Generator<UnplacedProblem> {
  if (shape.wrapped) yield* strayKeys(shape.wrapped, value, path);
  else if (shape.item) {
    for (const [i, item] of asArray(value).entries()) yield* strayKeys(shape.item, item, [...path, i]);
  } else if (shape.type === "variant") {
    const tag = String(shape.key);
    const option = (shape.options as Shape[]).find(({ entries }) => entries?.[tag]?.literal === asObject(value)[tag]);
    if (option) yield* strayKeys(option, value, path);
  } else if (shape.value && Array.isArray(value)) {
    yield error(path, `${subject(path)} must be a mapping, not a list`, "Remove the dashes or brackets.");
  } else if (shape.value || shape.entries) {
    const known = shape.entries ?? {};
    for (const [key, child] of Object.entries(asObject(value))) {
      const inner = Object.hasOwn(known, key) ? known[key] : shape.value;
      if (inner) yield* strayKeys(inner, child, [...path, key]);
      else if (!key.startsWith("x-")) {
        const remedy = suggest(key, Object.keys(known), "Remove it, or start its name with x- to keep it.");
        yield { ...warning([...path, key], `The key "${key}" means nothing here`, remedy), part: "key" };
      }
    }
  }
}
