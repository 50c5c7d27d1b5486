// Reads the original tool's `pattern-memory.yaml`. Its invocations name no pattern, and a decision deleted the ones
// that it drained, so both are worked out from signatures and stored counts.
import * as v from "valibot";
import type { Decision, Invocation } from "../../memory/mod.ts";
import { shortHash } from "../../system/hash.ts";
import { asNumber, asString, type JsonObject } from "../../system/json.ts";
import { matchedName } from "../../turns/marker.ts";
import { signatureKey, tidySignature } from "../../turns/signature.ts";
import { storable } from "../../turns/storable.ts";
import { declaredFields } from "../invocation.ts";
import { listOf, parseImported, type PortableMemory, type PortablePattern, TimeSchema } from "./document.ts";

/** No more than this many missing turns are made up for one stored count. */
const MAX_STAND_INS = 1000;

const textOf = (value: unknown): string => typeof value === "number" ? `${value}` : asString(value);

const SignatureSchema = v.pipe(v.unknown(), v.check((value) => signatureKey(textOf(value)) !== "", "a signature"));

/** People edited these files by hand, so only what cannot be done without is insisted on. */
const OriginalSchema = v.object({
  invocations: listOf(v.looseObject({ timestamp: TimeSchema }, "a mapping")),
  patterns: listOf(v.looseObject({ signature: SignatureSchema }, "a mapping")),
  archived_patterns: listOf(v.looseObject({}, "a mapping")),
});

/** Reads a date of one row. */
type DateReader = (value: unknown, what: string) => string;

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

function archived(row: JsonObject, dateOf: DateReader): PortablePattern {
  const isAccepted = row.outcome === "crystallized";
  const day = dateOf(row.crystallized_at ?? row.declined_at ?? row.decided_at ?? row.last_seen, "'s date");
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
  const turns = standIns(row, dateOf(row.first_seen ?? day, ".first_seen"), count);
  return { decisions, turns: turns.map((turn) => ({ ...turn, drained: decisions.at(-1)?.at ?? day })) };
}

export function fromOriginal(document: JsonObject, fileName: string): PortableMemory {
  const original = parseImported(OriginalSchema, document, { fileName });
  const datesAt = (place: string): DateReader => (value, what) =>
    parseImported(TimeSchema, value, { fileName, place: place + what });
  const logged = original.invocations.map((row) => invocationOf(row, withinDay(row.timestamp, row.id)));
  const loose = logged.filter(({ trivial, matched }) => !trivial && !matched);
  const bySignature = Map.groupBy(loose, ({ signature }) => signatureKey(signature));
  const active = original.patterns.map((row) => ({
    row,
    turns: bySignature.get(signatureKey(textOf(row.signature)))?.splice(0) ?? [],
  }));
  const claimed = new Set(active.flatMap(({ turns }) => turns));
  const byFamily = Map.groupBy(loose.filter((turn) => !claimed.has(turn)), ({ family }) => family);
  const patterns = active.map(({ row, turns: own }, i): PortablePattern => {
    // One attached by id or by the judge was counted under another signature.
    const attached = byFamily.get(textOf(row.task_family))?.splice(0, asNumber(row.count) - own.length) ?? [];
    for (const turn of attached) claimed.add(turn);
    const missing = asNumber(row.count) - own.length - attached.length;
    const madeUp = missing > 0 ? standIns(row, datesAt(`patterns[${i}]`)(row.first_seen, ".first_seen"), missing) : [];
    const described = declaredFields({ family: textOf(row.task_family), intent: textOf(row.intent) });
    return { decisions: [], turns: [...own, ...attached, ...madeUp].map((turn) => ({ ...turn, ...described })) };
  });
  return {
    patterns: [
      ...original.archived_patterns.map((row, i) => archived(row, datesAt(`archived_patterns[${i}]`))),
      ...patterns,
    ],
    uncounted: logged.filter((turn) => !claimed.has(turn)),
    forgottenTurns: [],
    forgottenPeriods: [],
  };
}
