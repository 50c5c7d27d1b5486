import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { formatBlock } from "../../lib/memory/journal.ts";
import { StillRecoveringError } from "../../lib/memory/recovery.ts";
import { needsTidying, rebuildStore, tidyStore, transact } from "../../lib/memory/store.ts";
import { committing, standing } from "../support/conversation.ts";
import { MO, ROOT, Sandbox } from "../support/sandbox.ts";

const RECORD = ["record", "--signature", "Read → Edit", "--family", "fix"];
const fileOf = (box, name) => join(box.moHome, `memory.${name}`);
const names = (box) => [...Deno.readDirSync(box.moHome)].map(({ name }) => name);
const put = (box, from, to, options) =>
  transact(box.moHome, (transaction) => {
    for (let n = from; n < to; n++) transaction.set(`row/${n}`, `${n} ${"值".repeat(200)}`);
    return Promise.resolve();
  }, options);
const count = (box, options) =>
  transact(box.moHome, async (transaction) => (await transaction.list("row/")).length, options);

/** Rows 0 to 299 are in the backup, and 300 to 399 in the log. */
async function filled(box) {
  await put(box, 0, 300);
  await rebuildStore(box.moHome);
  await put(box, 300, 350);
  await put(box, 350, 400);
}

function overwrite(path, offset, length) {
  const bytes = Deno.readFileSync(path);
  Deno.writeFileSync(path, bytes.fill(120, offset, offset + length));
}

Deno.test("64 processes recording at once all count", async () => {
  using box = new Sandbox();
  const results = await Promise.all(Array.from({ length: 64 }, () => box.json(RECORD)));
  assert.deepEqual(
    results.map(({ count }) => count).sort((a, b) => a - b),
    Array.from({ length: 64 }, (_, i) => i + 1),
  );
});

Deno.test("a transaction that throws, or writes a row too large, changes nothing", async () => {
  using box = new Sandbox();
  const attempt = (end) =>
    transact(box.moHome, async (transaction) => {
      transaction.set("row/1", 1);
      assert.equal((await transaction.list("row/")).length, 1);
      end(transaction);
    });
  await assert.rejects(attempt(() => assert.fail("stop")), /stop/);
  await assert.rejects(attempt((transaction) => transaction.set("row/2", "x".repeat(40_000))), RangeError);
  assert.equal(await count(box), 0);
});

const DAMAGE = {
  "cut to nothing": (path) => Deno.truncateSync(path, 0),
  "cut in half": (path) => Deno.truncateSync(path, Deno.statSync(path).size >> 1),
  "overwritten": (path) => Deno.writeTextFileSync(path, "not a database ".repeat(999)),
  "overwritten in the middle": (path) => overwrite(path, 40_000, 60_000),
  "deleted": (path) => Deno.removeSync(path),
};

for (const [how, damage] of Object.entries(DAMAGE)) {
  Deno.test(`a store that was ${how} heals from its backup and log`, async () => {
    using box = new Sandbox();
    await filled(box);
    damage(fileOf(box, "kv"));
    assert.equal(await count(box), 400);
    assert.equal(names(box).some((name) => name.includes("kv.damaged")), !/nothing|deleted/.test(how));
  });

  for (const file of ["log", "backup"]) {
    Deno.test(`a ${file} that was ${how} is made again, so that the store can still heal`, async () => {
      using box = new Sandbox();
      await filled(box);
      damage(fileOf(box, file));
      await put(box, 400, 401);
      if (how.includes("middle")) await rebuildStore(box.moHome);
      Deno.removeSync(fileOf(box, "kv"));
      assert.equal(await count(box), 401);
    });
  }
}

Deno.test("an older copy of the store is brought up to date, deletions included", async () => {
  using box = new Sandbox();
  await filled(box);
  const old = Deno.readFileSync(fileOf(box, "kv"));
  await transact(box.moHome, (transaction) => Promise.resolve(transaction.set("row/5", undefined)));
  for (const step of [tidyStore, rebuildStore]) {
    await step(box.moHome);
    Deno.writeFileSync(fileOf(box, "kv"), old);
    assert.equal(await count(box), 399);
  }
});

Deno.test("a change cut off anywhere in the log counts whole or not at all", async () => {
  using box = new Sandbox();
  await put(box, 0, 1);
  const [kv, log] = ["kv", "log"].map((name) => Deno.readFileSync(fileOf(box, name)));
  const block = formatBlock(2, [["row/a", "1"], ["row/b", "2"]]);
  for (let length = 0; length <= block.length; length++) {
    Deno.writeFileSync(fileOf(box, "kv"), kv);
    Deno.writeFileSync(fileOf(box, "log"), log);
    Deno.writeTextFileSync(fileOf(box, "log"), block.slice(0, length), { append: true });
    await put(box, 1, 2);
    Deno.removeSync(fileOf(box, "kv"));
    assert.equal(await count(box), length === block.length ? 4 : 2);
  }
});

Deno.test("healing stops at a hook's deadline and goes on from there", async () => {
  using box = new Sandbox();
  await put(box, 0, 4000, { deferBackup: true });
  assert.ok(needsTidying(box.moHome));
  await tidyStore(box.moHome);
  assert.ok(!needsTidying(box.moHome));
  Deno.removeSync(fileOf(box, "kv"));
  const now = performance.now;
  let stops = 0;
  // The clock jumps past the deadline once the lock has been taken.
  const hurried = () => {
    let readings = 0;
    performance.now = () => readings++ === 0 ? 0 : 1e9;
    return count(box, { deadline: 60_000 }).finally(() => performance.now = now);
  };
  while (await hurried().catch((error) => assert.ok(error instanceof StillRecoveringError)) !== 4000) {
    assert.ok(++stops < 10);
  }
  assert.ok(stops >= 3);
});

Deno.test("a hook heals the store by itself, with records and decisions, and repair names the kept file", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  await box.mo(["propose", "--pattern-id", "1", "--no"]);
  await box.mo(RECORD);
  DAMAGE.overwritten(fileOf(box, "kv"));
  await committing(box, 1).stop();
  assert.ok(names(box).some((name) => name.includes("kv.damaged")));
  assert.match((await box.mo(["memory", "repair"])).stdout, /sound[^]*memory\.kv\.damaged-/);
  assert.deepEqual(await standing(box), ["growing 1", "growing 1"]);
});

Deno.test("kill -9 at any moment loses nothing that was acknowledged", async () => {
  using box = new Sandbox();
  const writer = box.write(
    "writer.ts",
    `
    import { rebuildStore, transact } from ${JSON.stringify(new URL("../../lib/memory/store.ts", import.meta.url))};
    for (let n = 0; n < 10_000; n++) {
      console.log(await transact(Deno.args[0], async (transaction) => {
        const next = (await transaction.get("last") ?? 0) + 1;
        transaction.set("last", next);
        transaction.set("row/" + next, "x".repeat(20_000));
        return next;
      }));
      if (n % 3 === 1) await rebuildStore(Deno.args[0]);
    }`,
  );
  for (let round = 0; round < 25; round++) {
    const child = box.spawn([...MO.slice(0, -1), writer, box.moHome]);
    let printed = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (!printed) setTimeout(() => child.kill("SIGKILL"), round * 3);
      printed += text;
    }
    assert.equal(await new Response(child.stderr).text(), "");
    await child.status;
    const last = await transact(box.moHome, (transaction) => transaction.get("last"));
    assert.ok(last >= Number(printed.trim().split("\n").at(-1)));
    assert.equal(await count(box), last);
  }
});

const canMount = Deno.build.os === "linux" &&
  (await new Deno.Command("sh", { args: ["-c", "unshare -rm mount -t tmpfs tmpfs /mnt"] }).output()).success;

/** Runs a script in which mo's home is a small file system of its own, and `mo` starts mo. */
async function onSmallDisk(box, script) {
  Deno.mkdirSync(box.moHome);
  const setUp = `mo() { ${
    MO.map((word) => `'${word}'`).join(" ")
  } "$@"; }; record() { mo record --signature A --family a; }
    mount -t tmpfs -o size=1m tmpfs ~/.mo; record >/dev/null;`;
  const stdin = JSON.stringify({ hook_event_name: "Stop", cwd: box.project, transcript_path: committing(box, 1).path });
  return await box.run(["unshare", "-rm", "sh", "-c", `${setUp} ${script}; record >/dev/null; mo patterns --json`], {
    stdin,
  });
}

const HARDSHIPS = {
  "a full disk": ["cat /dev/zero 2>/dev/null >~/.mo/filler", "rm ~/.mo/filler"],
  "a read-only home": ["mount -o remount,ro ~/.mo", "mount -o remount,rw ~/.mo"],
};

for (const [what, [begin, end]] of Object.entries(HARDSHIPS)) {
  Deno.test(`${what} gets a clear error and damages nothing`, { ignore: !canMount }, async () => {
    using box = new Sandbox();
    const { stdout, stderr } = await onSmallDisk(
      box,
      `${begin}; mo hook || echo failed; record; mo memory repair; ${end}`,
    );
    assert.match(stderr, /^(?:mo: .*(?:permissions|free space).*\n){2}$/);
    assert.deepEqual(JSON.parse(stdout).map(({ count }) => count), [2]);
  });
}

Deno.test("a store from a newer version is refused and left untouched", async () => {
  using box = new Sandbox();
  await box.mo(RECORD);
  box.write(fileOf(box, "log"), box.read(fileOf(box, "log")).replace("mo-memory 1", "mo-memory 2"));
  const contents = () => ["kv", "log"].map((name) => Deno.readFileSync(fileOf(box, name)));
  const before = contents();
  for (const args of [RECORD, ["memory", "repair"], ["patterns"]]) {
    const { code, stderr } = await box.mo(args);
    assert.equal(code, 1);
    assert.match(stderr, /format 2.*Upgrade mo/);
  }
  assert.equal((await committing(box, 3).stop()).output, undefined);
  assert.deepEqual(contents(), before);
});

for (const without of ["nothing", "memory.kv"]) {
  Deno.test(`format 1 opens whole, with ${without} missing`, async () => {
    using box = new Sandbox();
    const fixture = join(ROOT, "tests", "fixtures", "formats", "home-1");
    cpSync(fixture, box.moHome, { recursive: true, filter: (path) => !path.endsWith(without) });
    box.write(".git/config", '[remote "origin"]\n\turl = https://example.com/shop.git\n');
    assert.equal((await box.mo(["memory", "export"])).stdout, Deno.readTextFileSync(`${fixture}.export.yaml`));
    assert.deepEqual(await standing(box), ["crystallized 3", "declined 0", "growing 1"]);
    assert.equal((await box.json(["match", "--text", "commit and push"])).matched, "commit-push");
    await committing(box, 1, { day: "2026-06-01" }).stop();
    assert.equal((await box.json(RECORD)).count, 2);
    assert.deepEqual(await standing(box), ["crystallized 4", "declined 0", "growing 2"]);
  });
}

Deno.test("export format 1 imports whole", async () => {
  using box = new Sandbox();
  const path = join(ROOT, "tests", "fixtures", "formats", "home-1.export.yaml");
  await box.mo(["memory", "import", path]);
  assert.equal((await box.mo(["memory", "export"])).stdout, Deno.readTextFileSync(path));
});
