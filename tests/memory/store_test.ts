import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { needsTidying, RebuildPendingError, rebuildStore, tidyStore, transact } from "../../lib/memory/mod.ts";
import { bash, commitAndPush, committing, Conversation, edit, standing, uiFix } from "../support/conversation.ts";
import { fromSource, MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";

const RECORD = ["record", "--signature", "Read → Edit", "--family", "fix"];
const fileOf = (box, name) => join(box.moHome, `memory.${name}`);
const names = (box) => [...Deno.readDirSync(box.moHome)].map(({ name }) => name);
const turns = (transaction) => transaction.table("turn", "test");
const turnOf = (n, prompt = "值".repeat(200)) => ({ id: `${n}`, timestamp: "2026", prompt, signature: "", calls: [] });
const nameOf = (n) => `000000000/2026/${n}`;
const put = (box, from, to, options) =>
  transact(box.moHome, (transaction) => {
    for (let n = from; n < to; n++) turns(transaction).set(nameOf(n), turnOf(n));
    return Promise.resolve();
  }, options);
const count = (box, options) =>
  transact(box.moHome, async (transaction) => (await turns(transaction).list()).length, options);

/** Changes a file as a failing disk would, which leaves its size and time as they were. */
function rot(path, from, to) {
  const { mtime } = Deno.statSync(path);
  const bytes = Buffer.from(Deno.readFileSync(path));
  const encodings = ["utf8", "utf16le"].filter((encoding) => bytes.includes(Buffer.from(from, encoding)));
  assert.notDeepEqual(encodings, []);
  for (const encoding of encodings) {
    const sought = Buffer.from(from, encoding);
    for (let at; (at = bytes.indexOf(sought)) >= 0;) bytes.write(to, at, encoding);
  }
  Deno.writeFileSync(path, bytes);
  Deno.utimeSync(path, mtime, mtime);
}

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

slowTest("64 processes recording at once all count", async () => {
  using box = new Sandbox();
  const results = await Promise.all(Array.from({ length: 64 }, () => box.json(RECORD, { asProcess: true })));
  assert.deepEqual(
    results.map(({ count }) => count).sort((a, b) => a - b),
    Array.from({ length: 64 }, (_, i) => i + 1),
  );
});

Deno.test("a transaction that throws, or writes a malformed row, changes nothing", async () => {
  using box = new Sandbox();
  const attempt = (end) =>
    transact(box.moHome, async (transaction) => {
      turns(transaction).set(nameOf(1), turnOf(1));
      assert.equal((await turns(transaction).list()).length, 1);
      end(transaction);
    });
  await assert.rejects(attempt(() => assert.fail("stop")), /stop/);
  await assert.rejects(
    attempt((transaction) => turns(transaction).set(nameOf(2), turnOf(2, 5))),
    /its prompt is malformed/,
  );
  assert.equal(await count(box), 0);
});

Deno.test("a value of any size is stored, replaced by a shorter one and rebuilt", async () => {
  using box = new Sandbox();
  const read = () => transact(box.moHome, async (transaction) => (await turns(transaction).get(nameOf(1))).prompt);
  for (const prompt of ["值😀a".repeat(400_000), "😀".repeat(20_000), "short"]) {
    await transact(box.moHome, (transaction) => Promise.resolve(turns(transaction).set(nameOf(1), turnOf(1, prompt))));
    assert.ok(await read() === prompt);
    await rebuildStore(box.moHome);
    assert.ok(await read() === prompt);
  }
});

Deno.test("every Stop reaches the database", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (const name of "abcde") await talk.turn("commit and push", commitAndPush(name)).stop();
  for (const file of ["log", "backup"]) Deno.removeSync(fileOf(box, file));
  assert.deepEqual(await standing(box), ["ready 5"]);
});

Deno.test("one changed byte in the log loses no turn, and repair says what it found", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (let n = 1; n <= 8; n++) await talk.turn("commit and push", commitAndPush(`Change ${n}`)).stop();
  rot(fileOf(box, "log"), "Change 5", "Change X");
  assert.match((await box.mo(["memory", "repair"])).stdout, /log was damaged.*\nThe memory has been repaired/);
  const [{ count, invocations }] = await box.json(["patterns", "--json"]);
  assert.deepEqual([count, invocations.length, (await box.json(["scan", "--json"])).recorded], [8, 8, 0]);
  assert.match((await box.mo(["memory", "export"])).stdout, /Change 5/);
  assert.match((await box.mo(["memory", "repair"])).stdout, /^The memory is intact/);
});

Deno.test("a value that changed in the database but is still JSON is never believed, and no work runs twice", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  rot(fileOf(box, "kv"), '"count":3', '"count":7');
  // So small a database lies within the pages that the seal covers, and is rebuilt before it is read.
  assert.deepEqual(await standing(box), ["ready 3"]);

  await transact(box.moHome, (transaction) => {
    for (let n = 1; n < 99; n++) turns(transaction).set(nameOf(n), turnOf(n, `${n} `.repeat(500)));
    return Promise.resolve();
  });
  await transact(
    box.moHome,
    (transaction) => Promise.resolve(turns(transaction).set(nameOf(99), turnOf(99, "zeppelin"))),
  );
  rot(fileOf(box, "kv"), "zeppelin", "zeppelim");
  let runs = 0;
  const read = () => transact(box.moHome, (transaction) => (runs++, turns(transaction).get(nameOf(99))));
  await assert.rejects(read(), /checksum/);
  assert.deepEqual([(await read()).prompt, runs], ["zeppelin", 2]);
});

Deno.test("with both copies damaged, the intact rows of each are kept", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (let n = 1; n <= 4; n++) await talk.turn("commit and push", commitAndPush(`Change ${n}`)).stop();
  rot(fileOf(box, "log"), "Change 2", "Change X");
  for (const n of [2, 3]) rot(fileOf(box, "kv"), `Change ${n}`, "Change X");
  assert.match((await box.mo(["memory", "repair"])).stdout, /neither copy/);
  assert.deepEqual(await standing(box), ["ready 3"]);
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), ["ready 4"]);
});

Deno.test("repair works out counts, the index of turns and the grouping samples again from the turns", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  const [, project] = /^p\/(\w+)/m.exec(box.read(fileOf(box, "log")));
  await transact(box.moHome, async (transaction) => {
    const [[name, pattern]] = await transaction.table("pattern", project).list();
    transaction.table("pattern", project).set(name, { ...pattern, count: 8, total: 9 });
    for (const kind of ["live", "seen"]) {
      for (const [name] of await transaction.table(kind, project).list()) transaction.table(kind, project).set(name);
    }
  });
  const repair = async () => (await box.json(["memory", "repair", "--json"])).mended.join();
  assert.match(await repair(), /counts did not agree.*samples did not agree/);
  assert.equal(await repair(), "");
  committing(box, 1);
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), ["ready 4"]);
});

Deno.test("Deno's own settings for KV have no effect", async () => {
  using box = new Sandbox();
  const settings = {
    DENO_KV_PATH_PREFIX: box.path("prefix"),
    DENO_KV_DEFAULT_PATH: box.path("default"),
    DENO_KV_DB_MODE: "memory",
    DENO_KV_REQUIRES_DISTRIBUTED_DATABASE: "error",
  };
  for (const [name, value] of Object.entries(settings)) {
    await committing(box, 1).stop({}, { env: { [name]: value }, asProcess: true });
  }
  for (const file of ["log", "backup"]) Deno.removeSync(fileOf(box, file));
  assert.deepEqual(await standing(box), ["ready 4"]);
});

Deno.test("hooks turn by turn, a scan and a scan on two threads all learn the same", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  const turns = [["commit and push", commitAndPush("a")], ["repair it", uiFix("a")], ["hello", []], ["deploy", [
    bash("make deploy"),
  ]]];
  for (let n = 0; n < 24; n++) {
    await talk.turn(...n % 5 < 4 ? turns[n % 5] : [`edit part${n}`, [edit(`${n}.ts`)]]).stop();
  }
  const learnt = async (env) => (await box.mo(["memory", "export"], { env })).stdout;
  const byHook = await learnt({});
  assert.equal(byHook.match(/^ {6}- id: /gm).length, 19);
  for (const home of ["small", "large"]) {
    const env = { MO_HOME: join(box.root, home) };
    assert.equal((await box.json(["scan", "--json"], { env, asProcess: true })).recorded, 19);
    assert.equal(await learnt(env), byHook);
    for (let n = 0; n < 40; n++) talk.line({ type: "api-request-blob", text: "x".repeat(2 ** 20) });
  }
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
  await transact(box.moHome, (transaction) => Promise.resolve(turns(transaction).set(nameOf(5), undefined)));
  for (const step of [tidyStore, rebuildStore]) {
    await step(box.moHome);
    Deno.writeFileSync(fileOf(box, "kv"), old);
    assert.equal(await count(box), 399);
  }
});

Deno.test("a change cut off anywhere in the log counts whole or not at all", async () => {
  using box = new Sandbox();
  await put(box, 0, 1);
  const [kv, before] = ["kv", "log"].map((name) => Deno.readFileSync(fileOf(box, name)));
  const backup = Deno.readFileSync(fileOf(box, "backup"));
  await put(box, 1, 3);
  const log = Deno.readFileSync(fileOf(box, "log"));
  const cuts = [...log.keys()].filter((at) => at >= before.length && (at % 97 === 0 || at > log.length - 24));
  for (const length of [...cuts, log.length]) {
    Deno.writeFileSync(fileOf(box, "kv"), kv);
    Deno.writeFileSync(fileOf(box, "backup"), backup);
    Deno.writeFileSync(fileOf(box, "log"), log.subarray(0, length));
    await put(box, 3, 4);
    Deno.removeSync(fileOf(box, "kv"));
    assert.equal(await count(box), length === log.length ? 4 : 2);
  }
});

Deno.test("a long log is folded into the backup, and a large store is never rebuilt by a hook", async () => {
  using box = new Sandbox();
  await put(box, 0, 4000, { deferBackup: true });
  assert.ok(!needsTidying(box.moHome), "every row in it still stands");
  for (const sign of "一二三四") {
    await transact(box.moHome, (transaction) => {
      for (let n = 0; n < 4000; n++) turns(transaction).set(nameOf(n), turnOf(n, sign.repeat(200)));
      return Promise.resolve();
    }, { deferBackup: true });
  }
  assert.ok(needsTidying(box.moHome));
  await tidyStore(box.moHome);
  assert.ok(!needsTidying(box.moHome));
  Deno.removeSync(fileOf(box, "kv"));
  await assert.rejects(count(box, { deadline: performance.now() + 60_000 }), RebuildPendingError);
  await tidyStore(box.moHome);
  assert.equal(await count(box, { deadline: performance.now() + 60_000 }), 4000);
});

Deno.test("a hook heals the store by itself, with records and decisions, and repair names the kept file", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  await box.mo(["propose", "--pattern-id", "1", "--no"]);
  await box.mo(RECORD);
  DAMAGE.overwritten(fileOf(box, "kv"));
  await committing(box, 1).stop();
  assert.ok(names(box).some((name) => name.includes("kv.damaged")));
  assert.match((await box.mo(["memory", "repair"])).stdout, /intact[^]*memory\.kv\.damaged-/);
  assert.deepEqual(await standing(box), ["growing 1", "growing 1"]);
});

slowTest("kill -9 at any moment loses nothing that was acknowledged", async () => {
  using box = new Sandbox();
  const writer = box.write(
    "writer.ts",
    `
    import { rebuildStore, transact } from ${JSON.stringify(new URL("../../lib/memory/mod.ts", import.meta.url))};
    for (let n = 0; n < 10_000; n++) {
      console.log(await transact(Deno.args[0], async (transaction) => {
        const next = (await transaction.table("signature").get("last") ?? 0) + 1;
        transaction.table("signature").set("last", next);
        const turn = { id: "" + next, timestamp: "2026", prompt: "x".repeat(40_000), signature: "", calls: [] };
        transaction.table("turn", "test").set("000000000/2026/" + next, turn);
        return next;
      }));
      if (n % 3 === 1) await rebuildStore(Deno.args[0]);
    }`,
  );
  for (let round = 0; round < 25; round++) {
    const child = box.spawn([...fromSource(writer), box.moHome]);
    let printed = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (!printed) setTimeout(() => child.kill("SIGKILL"), round * 3);
      printed += text;
    }
    assert.equal(await new Response(child.stderr).text(), "");
    await child.status;
    const last = await transact(box.moHome, (transaction) => transaction.table("signature").get("last"));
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
  box.write(fileOf(box, "log"), box.read(fileOf(box, "log")).replace(/^mo-memory \d+ [^]*/, "mo-memory 9 1\n"));
  const contents = () => ["kv", "log"].map((name) => Deno.readFileSync(fileOf(box, name)));
  const before = contents();
  for (const args of [RECORD, ["memory", "repair"], ["patterns"]]) {
    const { code, stderr } = await box.mo(args);
    assert.equal(code, 1);
    assert.match(stderr, /format 9.*Upgrade mo/);
  }
  assert.equal((await committing(box, 3).stop()).output, undefined);
  assert.deepEqual(contents(), before);
});
