// The form in which memory leaves one machine and enters another. It has no pattern ids and no local paths,
// which would differ between machines and never let the file settle.
import type { Decision, Effort, Invocation } from "../../memory/records.ts";
import { UserError } from "../../system/errors.ts";
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../system/json.ts";
import type { Period } from "../../system/pauses.ts";
import type { Call } from "../../turns/turn.ts";
import { declaredFields, storable, storableCalls } from "../invocation.ts";

const EXPORT_FORMAT = 1;

/** How far the clock of another machine may be ahead. */
const CLOCK_SKEW_MS = 3600_000;

export interface PortablePattern {
  decisions: Decision[];
  turns: Invocation[];
}

export interface PortableMemory {
  patterns: PortablePattern[];
  /** Turns that count towards no pattern. */
  uncounted: Invocation[];
  forgottenTurns: string[];
  forgottenPeriods: Period[];
}

/** The keys in a fixed order, without the empty ones. */
function ordered(value: object, keys: string[]): JsonObject {
  const isEmpty = (item: unknown): boolean =>
    item === undefined || item === "" || (Array.isArray(item) && item.length === 0);
  return Object.fromEntries(keys.map((key) => [key, (value as JsonObject)[key]]).filter(([, item]) => !isEmpty(item)));
}

const TURN_KEYS =
  "id timestamp prompt signature declared family intent offer matched trivial automated remembered drained effort calls"
    .split(" ");

/** A call is one line of JSON, which keeps the file a fifth of the length. */
function turnDocument(turn: Invocation): JsonObject {
  const calls = turn.calls.map((call) =>
    JSON.stringify(ordered(call, ["action", "batch", "command", "file", "agent", "failed"]))
  );
  return ordered({ ...turn, calls }, TURN_KEYS);
}

const byTime = (a: Invocation, b: Invocation): number => `${a.timestamp}${a.id}` < `${b.timestamp}${b.id}` ? -1 : 1;

/** The document for `memory export`: equal memories give equal documents. */
export function toDocument(memory: PortableMemory): JsonObject {
  const sorted = (turns: Invocation[]): JsonObject[] => [...turns].sort(byTime).map(turnDocument);
  const patterns = memory.patterns.map(({ decisions, turns }) => ({
    decisions: decisions.map((decision) => ordered(decision, ["outcome", "at", "workflow"])),
    turns: sorted(turns),
  }));
  const start = ({ turns: [first], decisions }: typeof patterns[number]): string =>
    `${first?.timestamp ?? decisions[0]?.at}${first?.id}`;
  return {
    mo_memory: EXPORT_FORMAT,
    ...ordered({
      forgotten_periods: [...memory.forgottenPeriods].sort((a, b) => `${a.from}${a.to}` < `${b.from}${b.to}` ? -1 : 1),
      forgotten_turns: [...memory.forgottenTurns].sort(),
      patterns: patterns.sort((a, b) => start(a) < start(b) ? -1 : 1).map((one) =>
        ordered(one, ["decisions", "turns"])
      ),
      uncounted: sorted(memory.uncounted),
    }, ["forgotten_periods", "forgotten_turns", "patterns", "uncounted"]),
  };
}

/** Reads a document's values, naming the place of the first one that is wrong. */
export class DocumentReader {
  readonly #fileName: string;

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  refuse(place: string, wanted: string): never {
    throw new UserError(`Cannot import "${this.#fileName}": ${place} is not ${wanted}`, {
      remedy: "Correct it, or export the file again. Nothing was imported.",
    });
  }

  /** The mappings in a list, each with its place. An absent list is empty. */
  items(value: unknown, place: string): [JsonObject, string][] {
    if (value !== undefined && value !== null && !Array.isArray(value)) this.refuse(place, "a list");
    return asArray(value).map((item, i) =>
      isObject(item) ? [item, `${place}[${i}]`] : this.refuse(`${place}[${i}]`, "a mapping")
    );
  }

  time(value: unknown, place: string): string {
    const time = value instanceof Date ? value.getTime() : Date.parse(asString(value).replace(/T[\d:.]+$/, "$&Z"));
    return Number.isNaN(time) ? this.refuse(place, "a date") : new Date(time).toISOString();
  }

  id(value: unknown, place: string): string {
    return /^[\w-]{1,64}$/.test(asString(value)) ? asString(value) : this.refuse(place, "an id");
  }
}

function callOf(text: unknown, place: string, reader: DocumentReader): Call {
  let value: JsonObject;
  try {
    value = asObject(JSON.parse(asString(text)));
  } catch {
    reader.refuse(place, "a call");
  }
  const { type, model, task } = asObject(value.agent);
  return {
    action: asString(value.action) || reader.refuse(place, "a call"),
    batch: asNumber(value.batch),
    command: asString(value.command),
    file: asString(value.file),
    ...(asString(type) && { agent: { type: asString(type), model: asString(model), task: asString(task) } }),
    ...(value.failed === true && { failed: true }),
  };
}

function effortOf({ toolCalls, failures, tokens, durationMs }: JsonObject): Effort {
  return {
    toolCalls: asNumber(toolCalls),
    failures: asNumber(failures),
    tokens: asNumber(tokens),
    durationMs: asNumber(durationMs),
  };
}

function turnOf([turn, place]: [JsonObject, string], reader: DocumentReader): Invocation {
  const offer = asObject(turn.offer);
  const flags = ["declared", "trivial", "automated", "remembered"].filter((flag) => turn[flag] === true);
  return {
    id: reader.id(turn.id, `${place}.id`),
    timestamp: reader.time(turn.timestamp, `${place}.timestamp`),
    prompt: storable(asString(turn.prompt), 600),
    signature: storable(asString(turn.signature), 600),
    calls: storableCalls(asArray(turn.calls).map((call, i) => callOf(call, `${place}.calls[${i}]`, reader))),
    ...declaredFields({
      family: asString(turn.family),
      intent: asString(turn.intent),
      matched: asString(turn.matched),
    }),
    ...Object.fromEntries(flags.map((flag) => [flag, true])),
    ...(isObject(turn.effort) && { effort: effortOf(turn.effort) }),
    ...(asString(offer.workflow) &&
      { offer: { workflow: storable(asString(offer.workflow), 80), own: offer.own === true } }),
    ...(turn.drained !== undefined && { drained: reader.time(turn.drained, `${place}.drained`) }),
  };
}

function decisionOf([{ outcome, at, workflow }, place]: [JsonObject, string], reader: DocumentReader): Decision {
  if (outcome !== "crystallized" && outcome !== "declined" && outcome !== "restored") {
    reader.refuse(`${place}.outcome`, "crystallized, declined or restored");
  }
  return {
    outcome,
    at: reader.time(at, `${place}.at`),
    ...(asString(workflow) && { workflow: storable(asString(workflow), 80) }),
  };
}

/** One that reached far into the future would silently stop all recording. */
function periodOf([{ from, to }, place]: [JsonObject, string], reader: DocumentReader): Period {
  const period = { from: reader.time(from, `${place}.from`), to: reader.time(to, `${place}.to`) };
  return Date.parse(period.to) <= Date.now() + CLOCK_SKEW_MS ? period : reader.refuse(`${place}.to`, "in the past");
}

/** The memory in a document that `toDocument` made. @throws {UserError} if it is malformed or newer. */
export function fromDocument(document: JsonObject, reader: DocumentReader): PortableMemory {
  if (document.mo_memory !== EXPORT_FORMAT) {
    reader.refuse(
      `its format, ${JSON.stringify(document.mo_memory)},`,
      `${EXPORT_FORMAT}, the newest that this mo reads`,
    );
  }
  const turns = (list: unknown, place: string): Invocation[] =>
    reader.items(list, place).map((item) => turnOf(item, reader));
  return {
    patterns: reader.items(document.patterns, "patterns").map(([pattern, place]) => ({
      decisions: reader.items(pattern.decisions, `${place}.decisions`).map((item) => decisionOf(item, reader)),
      turns: turns(pattern.turns, `${place}.turns`),
    })),
    uncounted: turns(document.uncounted, "uncounted"),
    forgottenTurns: asArray(document.forgotten_turns).map((id, i) => reader.id(id, `forgotten_turns[${i}]`)),
    forgottenPeriods: reader.items(document.forgotten_periods, "forgotten_periods").map((item) =>
      periodOf(item, reader)
    ),
  };
}
