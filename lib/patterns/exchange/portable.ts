// The export file. It has no pattern ids and no local paths, which would differ between machines and never let the
// file settle. Format 2 adds `project`, the turns' evidence and the rules to format 1, so one schema reads both.
import * as v from "valibot";
import { DecisionSchema, type Invocation, NO_PATTERN, readSnapshot, withMemory } from "../../memory/mod.ts";
import { loadRules } from "../../rules/load.ts";
import { sentenceFault, tidySentence } from "../../rules/sentence.ts";
import { UserError } from "../../system/errors.ts";
import type { JsonObject } from "../../system/json.ts";
import { isAbsolute } from "../../system/path.ts";
import type { Project, Scope } from "../../system/project.ts";
import { surroundings } from "../../system/surroundings.ts";
import { stringifyYaml } from "../../text/yaml.ts";
import { fromStored, StoredInvocationSchema, toStored } from "../../turns/evidence.ts";
import { storable, storableTurn } from "../../turns/storable.ts";
import { StoredCallSchema, StoredOperationSchema } from "../../turns/stored_calls.ts";
import { itemOf, listOf, parseImported, type PortableMemory, TimeSchema } from "./document.ts";

const EXPORT_FORMAT = 2;

/** How far the clock of another machine may be ahead. */
const CLOCK_SKEW_MS = 3600_000;

/** What a project is called on every machine: its origin, else its folder's name. */
export function portableName({ identity, name }: Project): string {
  return isAbsolute(identity) ? name : identity;
}

const IdSchema = v.pipe(v.string("an id"), v.regex(/^[\w-]{1,64}$/, "an id"));

const TurnSchema = v.pipe(
  v.record(v.string(), v.unknown(), "a mapping"),
  v.transform((turn) => Object.fromEntries(Object.entries(turn).filter(([, value]) => (value ?? false) !== false))),
  v.object({
    ...v.omit(StoredInvocationSchema, ["transcript", "line"]).entries,
    id: IdSchema,
    timestamp: TimeSchema,
    drained: v.exactOptional(TimeSchema),
    prompt: v.optional(v.string("text"), ""),
    signature: v.optional(v.string("text"), ""),
    calls: listOf(StoredOperationSchema),
    uses: v.exactOptional(v.array(itemOf(StoredCallSchema))),
  }),
  // All turns are held at once, and the copy is much the smaller.
  v.transform((turn): Invocation => JSON.parse(JSON.stringify(storableTurn(fromStored(turn))))),
);

const name = v.exactOptional(v.pipe(v.string("a name"), v.transform((text) => storable(text, 200))));

const RuleSchema = v.object({
  rule: v.pipe(
    v.string("a sentence"),
    v.transform(tidySentence),
    v.check((text) => !sentenceFault(text), "a short sentence with no secret"),
  ),
  check: v.optional(v.unknown()),
  quotes: listOf(v.object({
    turn: IdSchema,
    date: v.pipe(v.string("a date"), v.isoDate("a date")),
    text: v.pipe(v.string("text"), v.transform((text) => storable(text, 500))),
  }, "a mapping")),
}, "a mapping");

const DocumentSchema = v.object({
  project: name,
  forgotten_periods: listOf(v.object({
    from: TimeSchema,
    to: v.pipe(TimeSchema, v.check((to) => Date.parse(to) <= surroundings.now() + CLOCK_SKEW_MS, "in the past")),
  }, "a period")),
  forgotten_turns: listOf(IdSchema),
  patterns: listOf(v.object({
    decisions: listOf(v.object({
      outcome: v.message(DecisionSchema.entries.outcome, "crystallized, declined or restored"),
      at: TimeSchema,
      workflow: name,
    }, "a mapping")),
    turns: listOf(TurnSchema),
  }, "a mapping")),
  uncounted: listOf(TurnSchema),
  rules: listOf(RuleSchema),
  declined_rules: listOf(RuleSchema),
});

/** The memory in an export, redacted by today's rules. @throws {UserError} if it is malformed or newer. */
export function fromExport(document: JsonObject, fileName: string): PortableMemory {
  if (document.mo_memory !== 1 && document.mo_memory !== EXPORT_FORMAT) {
    const format = JSON.stringify(document.mo_memory);
    throw new UserError(`Cannot import "${fileName}": its format, ${format}, is not one from 1 to ${EXPORT_FORMAT}`, {
      remedy: "Upgrade mo. Nothing was imported.",
    });
  }
  const { forgotten_periods, forgotten_turns, declined_rules, ...rest } = parseImported(DocumentSchema, document, {
    fileName,
  });
  return {
    ...rest,
    forgottenPeriods: forgotten_periods,
    forgottenTurns: forgotten_turns,
    declinedRules: declined_rules,
  };
}

function withoutEmpty(value: JsonObject): JsonObject {
  const isEmpty = (item: unknown): boolean =>
    item === undefined || item === "" || (Array.isArray(item) && !item.length);
  return Object.fromEntries(Object.entries(value).filter(([, item]) => !isEmpty(item)));
}

/** A key with its list, at this depth. Items are written one by one, since the YAML writer takes much memory. */
function listText(key: string, items: unknown[], depth = 0): string {
  const indent = " ".repeat(depth);
  const lines = items.map((item) => stringifyYaml([item]).replace(/^(?=.)/gm, `${indent}  `));
  return items.length === 0 ? "" : `${indent}${key}:\n${lines.join("")}`;
}

/** Calls and uses are each one line of JSON, which keeps the file a fifth of the length. */
function turnDocument(invocation: Invocation): JsonObject {
  // Parsing puts the keys in their order.
  const turn = v.parse(StoredInvocationSchema, toStored(invocation));
  const [calls, uses] = [turn.calls, turn.uses].map((list) => list?.map((item) => JSON.stringify(item)));
  return withoutEmpty({ ...turn, transcript: undefined, line: undefined, calls, uses });
}

/** A project's memory as YAML. Equal memories give equal files. */
export async function exportMemory(scope: Scope): Promise<string> {
  const { patterns: all, turns, slight, ruleRecords } = await readSnapshot(scope, { atOnce: true });
  const inOrder = (a: Invocation, b: Invocation): number =>
    `${a.timestamp}/${a.id}` < `${b.timestamp}/${b.id}` ? -1 : 1;
  turns.set(NO_PATTERN, [...turns.get(NO_PATTERN) ?? [], ...slight].sort(inOrder));
  const own = (await loadRules(scope)).files.find((file) => file.scope === "project")?.rules ?? [];
  const rules = own.map(({ id, text, check }) =>
    withoutEmpty({ rule: text, check, quotes: ruleRecords.get(id)?.quotes })
  );
  const declined = [...ruleRecords.values()].filter(({ status, text }) => status === "declined" && text)
    .map(({ text, quotes }) => withoutEmpty({ rule: text, quotes }));
  const [head, locations] = await withMemory(
    scope,
    async (memory) => [await memory.head(), await memory.locations()] as const,
  );
  const turnsText = (key: string, id: number, depth: number): string =>
    listText(key, turns.get(id)?.map(turnDocument) ?? [], depth);
  const patterns = all.map(({ id, decisions }) => {
    const [first] = turns.get(id) ?? [];
    const portable = decisions.map(({ outcome, at, workflow }) => withoutEmpty({ outcome, at, workflow }));
    const text = listText("decisions", portable, 4) + turnsText("turns", id, 4);
    return { start: `${first?.timestamp ?? decisions[0]?.at}${first?.id}`, text: `  - ${text.slice(4)}` };
  }).sort((a, b) => a.start < b.start ? -1 : 1);
  const periods = [...head.forgotten].sort((a, b) => a.from + a.to < b.from + b.to ? -1 : 1);
  const forgotten = [...locations].filter(([, location]) => "forgotten" in location);
  return [
    "# Written by `mo memory export`. Merge it into a project with `mo memory import`.\n",
    stringifyYaml({ mo_memory: EXPORT_FORMAT, project: portableName(scope.project) }),
    listText("rules", rules),
    listText("declined_rules", declined),
    listText("forgotten_periods", periods),
    listText("forgotten_turns", forgotten.map(([id]) => id)),
    patterns.length > 0 ? "patterns:\n" : "",
    ...patterns.map(({ text }) => text),
    turnsText("uncounted", NO_PATTERN, 0),
  ].join("");
}
