// Reads the original tool's `pattern-memory.yaml`. Its invocations name no pattern, and a decision deleted the ones
// that it drained, so both are worked out from signatures and stored counts.
import type { Decision, Invocation } from "../../memory/records.ts";
import { shortHash } from "../../system/hash.ts";
import { asNumber, asString, type JsonObject } from "../../system/json.ts";
import { matchedName } from "../../turns/marker.ts";
import { signatureKey, tidySignature } from "../../turns/signature.ts";
import { declaredFields, storable } from "../invocation.ts";
import type { DocumentReader, PortableMemory, PortablePattern } from "./portable.ts";

/** No more than this many missing turns are made up for one stored count. */
const MAX_STAND_INS = 1000;

const textOf = (value: unknown): string => typeof value === "number" ? `${value}` : asString(value);

/** The original keeps only days, so its running number orders the rows of one day. */
function withinDay(day: string, id: unknown, offset = 0): string {
  return new Date(Date.parse(day) + Math.abs(asNumber(id)) % 86_000 * 1000 + offset).toISOString();
}

function invocationOf(row: JsonObject, timestamp: string, salt = ""): Invocation {
  const [signature, family] = [tidySignature(textOf(row.signature)), textOf(row.task_family)];
  return {
    id: shortHash(`original ${row.id} ${salt} ${timestamp.slice(0, 10)} ${signature} ${family}`),
    timestamp,
    prompt: "",
    signature: "",
    calls: [],
    ...declaredFields({
      signature,
      family,
      intent: textOf(row.intent),
      matched: matchedName(textOf(row.matched_workflow)) ?? "",
      ...(row.trivial === true && { trivial: true }),
    }),
  };
}

/** Turns for the part of a stored count whose rows are gone. */
function standIns(row: JsonObject, day: string, count: number): Invocation[] {
  return Array.from(
    { length: Math.max(0, Math.min(count, MAX_STAND_INS)) },
    (_, n) => invocationOf(row, withinDay(day, row.id, n), `#${n}`),
  );
}

function archived([row, place]: [JsonObject, string], reader: DocumentReader): PortablePattern {
  const isAccepted = row.outcome === "crystallized";
  const day = reader.time(row.crystallized_at ?? row.declined_at ?? row.decided_at ?? row.last_seen, `${place}'s date`);
  const declines = Math.min(9, asNumber(row.declined_count) || (isAccepted ? 0 : 1));
  const decisions: Decision[] = Array.from(
    { length: declines },
    (_, n) => ({ outcome: "declined", at: withinDay(day, row.id, n) }),
  );
  if (isAccepted) {
    const workflow = textOf(row.workflow_path ?? row.workflow_file).replace(/^.*[\\/]|\.ya?ml$/g, "") ||
      textOf(row.task_family);
    decisions.push({ outcome: "crystallized", at: withinDay(day, row.id, declines), workflow: storable(workflow, 80) });
  }
  const count = asNumber(row.count) || asNumber(row.drained_invocations) || 1;
  const turns = standIns(row, reader.time(row.first_seen ?? day, `${place}.first_seen`), count);
  return { decisions, turns: turns.map((turn) => ({ ...turn, drained: decisions.at(-1)?.at ?? day })) };
}

/** Takes up to `limit` of the invocations that pass the test out of the list. */
function take(list: Invocation[], test: (invocation: Invocation) => boolean, limit = Infinity): Invocation[] {
  const taken = list.filter(test).slice(0, Math.max(0, limit));
  for (const invocation of taken) list.splice(list.indexOf(invocation), 1);
  return taken;
}

export function fromOriginal(document: JsonObject, reader: DocumentReader): PortableMemory {
  const logged = reader.items(document.invocations, "invocations")
    .map(([row, place]) => invocationOf(row, withinDay(reader.time(row.timestamp, `${place}.timestamp`), row.id)));
  const loose = take(logged, ({ trivial, matched }) => !trivial && !matched);
  const active = reader.items(document.patterns, "patterns").map(([row, place]) => {
    const key = signatureKey(textOf(row.signature)) || reader.refuse(`${place}.signature`, "a signature");
    return { row, place, turns: take(loose, ({ signature }) => signatureKey(signature) === key) };
  });
  const patterns = active.map(({ row, place, turns }): PortablePattern => {
    // One attached by id or by the judge was counted under another signature.
    turns.push(...take(loose, ({ family }) => family === textOf(row.task_family), asNumber(row.count) - turns.length));
    const missing = asNumber(row.count) - turns.length;
    if (missing > 0) turns.push(...standIns(row, reader.time(row.first_seen, `${place}.first_seen`), missing));
    const described = declaredFields({ family: textOf(row.task_family), intent: textOf(row.intent) });
    return { decisions: [], turns: turns.map((turn) => ({ ...turn, ...described })) };
  });
  return {
    patterns: [
      ...reader.items(document.archived_patterns, "archived_patterns").map((item) => archived(item, reader)),
      ...patterns,
    ],
    uncounted: [...logged, ...loose],
    forgottenTurns: [],
    forgottenPeriods: [],
  };
}
