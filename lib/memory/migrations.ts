// The store's versions, and how a row that an earlier mo wrote becomes one of today's.
import * as v from "valibot";
import { UserError } from "../system/errors.ts";
import { asArray, asObject, asString, isObject, type JsonObject, parseJson } from "../system/json.ts";
import { redact, REDACTION_VERSION, redactSaid } from "../text/redact.ts";
import { parseValue, type Row, splitKey } from "./records.ts";

export const FORMAT = 2;

/** The row that tells what wrote a copy of the store, and the number of its last change. Every change sets it. */
export const STATE_KEY = "!state";

const StateSchema = v.object({ format: v.number(), redaction: v.optional(v.number(), 0), change: v.number() });

export type State = v.InferOutput<typeof StateSchema>;

export function currentState(change: number): State {
  return { format: FORMAT, redaction: REDACTION_VERSION, change };
}

export function stateRow(change: number): Row {
  return [STATE_KEY, JSON.stringify(currentState(change))];
}

export function parseState(json: string | undefined): State | undefined {
  const { success, output } = v.safeParse(StateSchema, parseJson(json ?? ""));
  return success ? output : undefined;
}

export function refuseNewerFormat(format: number, path: string): void {
  if (format <= FORMAT) return;
  throw new UserError(`Cannot open "${path}": it has format ${format}, and this mo knows up to ${FORMAT}`, {
    remedy: "Upgrade mo. The memory was left untouched.",
  });
}

type Entry = [key: string, value: unknown];

/** The first leads from format 1 to 2, and so on. Keys that the schemas no longer have are dropped by parsing. */
const MIGRATIONS: ((entry: Entry) => Entry)[] = [
  ([key, value]) => [
    key.replace("/talk/", "/shown/"),
    splitKey(key).kind === "cursor" ? { reader: 1, ...asObject(value) } : value,
  ],
];

/** The keys of a turn that hold nobody's words, and that look-ups rely on. */
const IDENTIFIERS = new Set(["id", "previous", "turn", "turns", "timestamp", "drained", "transcript"]);

/** The keys that hold what the person said. */
const SAID = new Set(["prompt", "text", "afterwards"]);

function redactAll(value: unknown, key = "", owner: JsonObject = {}): unknown {
  if (IDENTIFIERS.has(key)) return value;
  if (typeof value === "string") return SAID.has(key) ? redactSaid(value, asString(owner.question)) : redact(value);
  if (!isObject(value)) return Array.isArray(value) ? value.map((item) => redactAll(item, key)) : value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, redactAll(inner, name, value)]));
}

function redactAgain([key, value]: Entry): Entry {
  const { kind } = splitKey(key);
  // A sample holds words cut from their context, in which no secret could be recognised.
  if (kind === "live") return [key, asArray(value).map((group) => ({ ...asObject(group), samples: [] }))];
  if (kind === "pattern" && isObject(value)) {
    const { verdict: _, learned, ...pattern } = value;
    return [key, learned ? { ...pattern, learned: redactAll(learned) } : pattern];
  }
  return [key, kind === "turn" || kind === "rule" ? redactAll(value) : value];
}

export function isOutdated({ format, redaction }: State): boolean {
  return format < FORMAT || redaction < REDACTION_VERSION;
}

/** A row of a copy with this state, as it would be written today. @throws if it is malformed. */
export function upgradeRow([key, json]: Row, state: State): Row {
  const steps = isOutdated(state) ? [...MIGRATIONS.slice(state.format - 1), redactAgain] : [];
  const entry = steps.reduce<Entry>((entry, step) => step(entry), [key, JSON.parse(json)]);
  return [entry[0], JSON.stringify(parseValue(...entry))];
}
