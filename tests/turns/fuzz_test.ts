// Seeded, so that CI is repeatable. For a longer run: FUZZ_RUNS=200000 FUZZ_SEED=7 deno test -A --no-check THIS_FILE
import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as v from "valibot";
import { formsOf } from "../../lib/drafts/plain/command_forms.ts";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { invocationOf } from "../../lib/patterns/invocation.ts";
import { DEFAULT_CONFIG } from "../../lib/system/config.ts";
import { LineCutter } from "../../lib/system/lines.ts";
import { fromStored, StoredInvocationSchema, toStored } from "../../lib/turns/evidence.ts";
import { findMarkerLine, parseMarker } from "../../lib/turns/marker.ts";
import { shellOperations } from "../../lib/turns/shell/actions.ts";
import { withWords } from "../../lib/turns/stored_calls.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const numRuns = Number(Deno.env.get("FUZZ_RUNS") ?? 2000);
const seed = Number(Deno.env.get("FUZZ_SEED") ?? 1);

const soup = (pieces: string[]) =>
  fc.array(
    fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })),
    { maxLength: 40, size: "max" },
  )
    .map((parts) => parts.join(""));

Deno.test("any command line gives named actions", () => {
  const pieces = [
    ..."\"'`\\$(){};&|<>#@\n =-",
    "<<",
    "EOF",
    "$(cat <<EOF",
    "@'",
    "bash -c ",
    "git ",
    "npm run ",
    "cd ",
    "x",
  ];
  fc.assert(
    fc.property(soup(pieces), fc.constantFrom("sh", "powershell"), (line, dialect) => {
      for (const { action } of shellOperations(line, dialect)) assert.match(action, /^\S[^\n\t]*$/);
      assert.ok(
        formsOf({
          key: "git push",
          turns: [1, 2].map(() => {
            const operations = [withWords({ action: "git push", command: line })];
            return { turn: { timestamp: "", calls: [{ operations }] }, operations };
          }),
        }, () => true).length <= 1,
      );
    }),
    { numRuns, seed },
  );
});

Deno.test("any marker gives well-typed fields or nothing", () => {
  const pieces = ["<!-- meta-orchestrator:", "-->", "sig=", "pattern=", "family=", "--trivial", ...'"“” →|=1\n'];
  fc.assert(
    fc.property(soup(pieces), (text) => {
      const marker = parseMarker(findMarkerLine(`<!-- meta-orchestrator: ${text} -->`) ?? "");
      assert.ok(marker?.pattern === undefined || Number.isInteger(marker.pattern));
      assert.notEqual(marker?.signature, "");
    }),
    { numRuns, seed },
  );
});

Deno.test("lines come out the same however a file is cut into chunks", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ max: 12, maxLength: 9 })), (chunks) => {
      const cutter = new LineCutter(0, 1000);
      const lines = [];
      for (const chunk of chunks) for (const { bytes } of cutter.cut(chunk)) lines.push([...bytes, 10]);
      for (const { bytes } of cutter.rest()) lines.push([...bytes]);
      assert.deepEqual(lines.flat(), chunks.flatMap((chunk) => [...chunk]));
    }),
    { numRuns, seed },
  );
});

/** The record with the value at one place, chosen by `path`, replaced. */
function mutated(value, path: number[], replacement) {
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  if (path.length === 0 || keys.length === 0) return replacement;
  const key = keys[path[0] % keys.length];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: mutated(value[key], path.slice(1), replacement),
  });
}

Deno.test("a transcript with any values in any places reads into storable turns", async () => {
  using box = new Sandbox();
  const samples = ["claude/multi-turn-parallel", "codex/legacy-0.144", "codex/code-mode-two-turns"].map((name) =>
    Deno.readTextFileSync(`${ROOT}/tests/fixtures/${name}.jsonl`).trim().split("\n").map((line) => JSON.parse(line))
  );
  const mutations = fc.array(fc.tuple(fc.nat(), fc.array(fc.nat(), { maxLength: 6 }), fc.jsonValue()), {
    maxLength: 60,
    size: "max",
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), mutations, async (sample, changes) => {
      const records = [...sample];
      for (const [at, path, value] of changes) {
        records[at % records.length] = mutated(records[at % records.length], path, value);
      }
      const transcript = box.write("t.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      for await (const { turn } of new Transcript(transcript).turns()) {
        const subagentUsage = () => ({ tokens: 0, toolCalls: 0, modelCalls: 0 });
        const invocation = invocationOf(turn, { transcript, config: DEFAULT_CONFIG, subagentUsage, remember: true });
        assert.match(invocation.timestamp, /^[+-]?\d+-\d\d-\d\dT/);
        assert.ok(Object.values(invocation.effort).every(Number.isFinite));
        const stored = toStored(invocation);
        assert.deepEqual(v.parse(StoredInvocationSchema, stored), stored);
        assert.deepEqual(toStored(fromStored(stored)), stored);
      }
    }),
    { numRuns: numRuns / 10, seed },
  );
});
