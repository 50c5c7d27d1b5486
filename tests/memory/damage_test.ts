import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { DamagedStoreError, readSnapshot, tidyStore, withMemory } from "../../lib/memory/mod.ts";
import { decline, restore } from "../../lib/patterns/decisions.ts";
import { Recorder } from "../../lib/patterns/recorder.ts";
import { repair } from "../../lib/patterns/repair.ts";
import { committing, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";

const FILES = ["memory.kv", "memory.kv-wal", "memory.kv.seal", "memory.log", "memory.backup"];

/** A real store, beside a plain account of what it should hold. */
class Trial {
  turns = [];
  decisions = {};
  /** Each file as it was at earlier moments. */
  older = Object.fromEntries(FILES.map((name) => [name, []]));

  constructor(home) {
    this.scope = { home, project: { id: "0123456789abcdef" } };
  }

  remember() {
    for (const name of FILES) {
      const path = join(this.scope.home, name);
      if (existsSync(path)) this.older[name].push(Deno.readFileSync(path));
    }
  }

  record(routine) {
    const id = `turn${this.turns.length}`;
    const invocation = {
      ...{ id, timestamp: "2026-03-02T00:00:00.000Z", prompt: `${id} ${"说".repeat(routine * 20_000)}` },
      ...{ signature: `Routine${routine}`, declared: true, calls: [] },
    };
    return withMemory(this.scope, async (memory) => {
      const recorder = await Recorder.open(memory, 3);
      const { pattern } = await recorder.record({ invocation });
      recorder.save();
      return pattern.id;
    }).then((pattern) => this.turns.push({ id, pattern, isDrained: false }));
  }

  async decide(choice) {
    const pattern = this.turns[choice % this.turns.length]?.pattern;
    if (!pattern) return;
    const own = this.turns.filter((turn) => turn.pattern === pattern);
    const isDeclining = own.some(({ isDrained }) => !isDrained);
    await (isDeclining ? decline : restore)(this.scope, pattern);
    for (const turn of own) turn.isDrained = isDeclining;
    (this.decisions[pattern] ??= []).push(isDeclining ? "declined" : "restored");
  }

  /** Keeps the WAL of a commit, as a crash would have left it. */
  async keepWal() {
    const copy = join(this.scope.home, "copy.kv");
    Deno.copyFileSync(join(this.scope.home, "memory.kv"), copy);
    const kv = await Deno.openKv(copy);
    await kv.set(["!state"], (await kv.get(["!state"])).value);
    this.older["memory.kv-wal"].push(Deno.readFileSync(`${copy}-wal`));
    kv.close();
  }

  damage({ file, how, at, bits }) {
    const path = join(this.scope.home, file);
    const older = this.older[file][at % this.older[file].length];
    const before = existsSync(path) ? Deno.statSync(path) : undefined;
    const bytes = before ? Deno.readFileSync(path) : older?.slice();
    if (!bytes?.length) return;
    this.hasRot = how === "rot";
    if (how === "delete") return before && Deno.removeSync(path);
    // Most of a small database is zeros, which nothing reads.
    const used = [...bytes.keys()].filter((i) => bytes[i] !== 0);
    if (how === "flip" || how === "rot") bytes[used[at % used.length]] ^= bits;
    Deno.writeFileSync(path, { truncate: bytes.subarray(0, at % bytes.length), older }[how] ?? bytes);
    // A failing disk leaves a file's time alone. Any other write moves it, even within one tick of the clock.
    if (before) Deno.utimeSync(path, before.mtime, new Date(+before.mtime + (how === "rot" ? 0 : 1000)));
  }

  async check() {
    const { patterns, turns } = await readSnapshot(this.scope);
    const stored = [...turns.values()].flat();
    assert.deepEqual(stored.map(({ prompt }) => prompt.split(" ")[0]).sort(), this.turns.map(({ id }) => id).sort());
    assert.ok(stored.every(({ prompt }) => /^turn\d+ 说*$/.test(prompt)));
    assert.deepEqual(
      patterns.map(({ id, count, total, decisions }) => [id, count, total, decisions.map(({ outcome }) => outcome)]),
      [...Map.groupBy(this.turns, ({ pattern }) => pattern)].map(([id, own]) => [
        ...[id, own.filter(({ isDrained }) => !isDrained).length, own.length],
        this.decisions[id] ?? [],
      ]),
    );
  }
}

const steps = fc.array(
  fc.oneof(
    { weight: 5, arbitrary: fc.tuple(fc.constant("record"), fc.nat(2)) },
    { weight: 2, arbitrary: fc.tuple(fc.constant("decide"), fc.nat(9)) },
    { weight: 1, arbitrary: fc.constant(["repair"]) },
  ),
  { maxLength: 6 },
);

const damages = (ways) =>
  fc.record({
    file: fc.constantFrom(...FILES),
    how: fc.constantFrom(...ways),
    at: fc.noBias(fc.nat()),
    bits: fc.constantFrom(1, 2, 16, 255),
  });

/** Unnoticed damage may fail the one call that meets it, which then changes nothing. */
async function perform(trial, [name, choice]) {
  const act = () => name === "repair" ? repair(trial.scope.home) : trial[name](choice);
  await act().catch(async (error) => {
    if (!trial.hasRot) throw error;
    if (!(error instanceof DamagedStoreError)) await repair(trial.scope.home);
    await act();
  });
  trial.remember();
}

const RUNS = Number(Deno.env.get("MO_DAMAGE_RUNS") ?? 30);

slowTest("whichever store file is damaged, at whatever point, no turn or decision is lost", async () => {
  const rounds = fc.array(fc.tuple(steps, damages(["flip", "truncate", "delete", "older"])), {
    minLength: 2,
    maxLength: 4,
  });
  const property = fc.asyncProperty(rounds, async (rounds) => {
    using box = new Sandbox();
    const trial = new Trial(box.moHome);
    await perform(trial, ["record", 0]);
    for (const [steps, damage] of rounds) {
      for (const step of steps) await perform(trial, step);
      // One file at a time: the store has been used since the last damage.
      await tidyStore(box.moHome);
      if (damage.file.endsWith("wal")) await trial.keepWal();
      trial.damage(damage);
    }
    await trial.check();
  });
  await fc.assert(property, { seed: 11, numRuns: RUNS, endOnFailure: true });
});

slowTest("nor is any lost to a byte that changes while its file keeps its size and time", async () => {
  const property = fc.asyncProperty(steps, damages(["rot"]), steps, async (before, damage, after) => {
    using box = new Sandbox();
    const trial = new Trial(box.moHome);
    for (const step of [["record", 0], ...before]) await perform(trial, step);
    trial.damage(damage);
    for (const step of [...after, ["repair"]]) await perform(trial, step);
    await trial.check();
  });
  await fc.assert(property, { seed: 12, numRuns: RUNS, endOnFailure: true });
});

Deno.test("damage that would end the process opening the database is healed without opening it", async () => {
  using box = new Sandbox();
  await committing(box, 2).stop();
  const path = join(box.moHome, "memory.kv");
  // KV panics if its queue's pages, of which this is the first, are malformed.
  const spoil = () => Deno.writeFileSync(path, Deno.readFileSync(path).fill(255, 5 * 4096, 5 * 4096 + 8));
  spoil();
  await committing(box, 1).stop({}, { asProcess: true });
  assert.deepEqual(await standing(box), ["ready 3"]);

  const { mtime } = Deno.statSync(path);
  spoil();
  Deno.utimeSync(path, mtime, mtime);
  await committing(box, 1).stop({}, { asProcess: true });
  assert.deepEqual(await standing(box), ["ready 4"]);
});
