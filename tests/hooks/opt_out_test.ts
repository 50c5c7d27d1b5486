import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ProjectMemory, transact } from "../../lib/memory/mod.ts";
import { addToBacklog } from "../../lib/patterns/backlog.ts";
import { queueCase } from "../../lib/patterns/judge_queue.ts";
import { KnownProjects } from "../../lib/projects/known_projects.ts";
import { configFor, isIgnored, readPolicy } from "../../lib/projects/policy.ts";
import { jsonFaultOffset } from "../../lib/system/damage.ts";
import { readLog } from "../../lib/system/log.ts";
import { sleep } from "../../lib/system/process_tree.ts";
import { bash, committing, Conversation, everythingIn, standing } from "../support/conversation.ts";
import { git, hasGit, makeClone, makeRepository } from "../support/git.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const SHOP = "git@github.com:acme/shop.git";
const SECRET = /merger/;

/** Adds a turn made at this moment, whose prompt a starter workflow matches, and runs both hooks on it. */
async function work(talk, subject = "merger") {
  const prompt = `fix the bug in the ${subject}`;
  const typed = await talk.type(prompt);
  assert.match(typed.context, /bug-fix-workflow/);
  const kept = SECRET.test(everythingIn(talk.box.moHome));
  const line = talk.line;
  talk.line = (record) => line.call(talk, { timestamp: new Date().toISOString(), ...record });
  const stopped = await talk.turn(prompt, [bash(`git commit -m ${subject}`), bash("git push")]).stop();
  talk.line = line;
  return { kept: kept || SECRET.test(everythingIn(talk.box.moHome)), notices: `${typed.notice}\n${stopped.notice}` };
}

const keptIn = async (box, cwd) => (await work(new Conversation(box, { cwd }))).kept;
/** A file's time can be some milliseconds behind the clock, which would put a change of settings before the last turn. */
const nextTick = () => sleep(20);
const config = (box, line, cwd) => nextTick().then(() => box.mo(["config", ...line.split(" ")], { cwd }));

async function assertNeverStored(box) {
  assert.equal((await box.mo(["scan"])).code, 0);
  assert.doesNotMatch(everythingIn(box.moHome), SECRET);
}

for (const how of ["mo config", "an edit"]) {
  Deno.test(`ignoring a project by ${how} covers its worktrees, clones and new name`, { ignore: !hasGit }, async () => {
    using box = new Sandbox();
    const [shop, tree, clone, renamed] = ["shop", "tree", "clone", "renamed"].map((name) => join(box.home, name));
    await makeRepository(box, shop, SHOP);
    if (how === "an edit") box.write(join(box.moHome, "config.json"), '{"ignored_projects": ["~/shop"]}');
    else await config(box, "add ignored_projects .", shop);
    await git(box, shop, "worktree", "add", tree);
    await makeClone(box, clone, "https://github.com/acme/shop");
    for (const cwd of [tree, clone]) assert.equal(await keptIn(box, cwd), false, cwd);
    await git(box, shop, "worktree", "remove", "--force", tree);
    Deno.renameSync(shop, renamed);
    await git(box, renamed, "remote", "set-url", "origin", "https://example.com/elsewhere");
    const unseen = await makeClone(box, join(box.home, "unseen"), SHOP);
    for (const cwd of [renamed, unseen, clone]) assert.equal(await keptIn(box, cwd), false, cwd);
    await assertNeverStored(box);
    assert.equal((await box.json(["status", "--json"], { cwd: renamed })).recording, "ignored");
    assert.equal(await keptIn(box, box.project), true);
  });
}

Deno.test("an origin or a name stays ignored after it has changed", { ignore: !hasGit }, async () => {
  for (const entry of ["https://github.com/acme/shop", "shop"]) {
    using box = new Sandbox();
    await makeRepository(box, box.project, SHOP);
    await config(box, `add ignored_projects ${entry}`);
    assert.equal(await keptIn(box), false);
    await git(box, box.project, "remote", "set-url", "origin", "https://example.com/elsewhere");
    assert.equal(await keptIn(box), false);
  }
});

Deno.test("part of a repository is ignored in each worktree, and the rest is not", { ignore: !hasGit }, async () => {
  using box = new Sandbox();
  const tree = join(box.home, "tree");
  await makeRepository(box, box.project);
  await git(box, box.project, "worktree", "add", tree);
  for (const root of [box.project, tree]) Deno.mkdirSync(join(root, "legal"));
  await config(box, "add ignored_projects legal");
  assert.equal(await keptIn(box, join(tree, "legal")), false);
  assert.equal(await keptIn(box, tree), true);
});

Deno.test("a renamed folder stays ignored with all below it, and is lifted under its new name", async () => {
  using box = new Sandbox();
  const [client, renamed] = ["client", "renamed"].map((name) => join(box.home, name));
  Deno.mkdirSync(join(client, "app"), { recursive: true });
  await config(box, "add ignored_projects .", client);
  Deno.renameSync(client, renamed);
  assert.equal(await keptIn(box, join(renamed, "app")), false);
  assert.match((await config(box, "remove ignored_projects .", join(renamed, "app"))).stderr, /because of ".*client"/);
  assert.match((await config(box, "remove ignored_projects .", renamed)).stdout, /ignored_projects is \[\]/);
  await assertNeverStored(box);
  assert.equal(await keptIn(box, renamed), true);
});

Deno.test("another repository cloned in place of an ignored one is not ignored", { ignore: !hasGit }, async () => {
  using box = new Sandbox();
  await config(box, "add ignored_projects .", await makeRepository(box, box.project, SHOP));
  Deno.removeSync(box.project, { recursive: true });
  await makeClone(box, box.project, "https://example.com/other");
  assert.equal((await box.json(["status", "--json"])).recording, "on");
  await config(box, "add ignored_projects .");
  assert.equal(await keptIn(box), false);
});

const edit = (box, settings) =>
  nextTick().then(() => box.write(join(box.moHome, "config.json"), JSON.stringify(settings)));
const OPT_OUTS = {
  "an ignored project": [
    (box) => config(box, "add ignored_projects ."),
    (box) => config(box, "unset ignored_projects"),
  ],
  "an edit of config.json": [(box) => edit(box, { ignored_projects: [box.project] }), (box) => edit(box, {})],
  "an ignore word": [(box) => edit(box, { ignore_words: ["MERG"] }), (box) => edit(box, {})],
  "a pause": [(box) => box.mo(["pause"]), (box) => box.mo(["pause", "--off"])],
};

for (const [name, [begin, lift]] of Object.entries(OPT_OUTS)) {
  Deno.test(`${name} holds for its turns after it is lifted: in the hook, the backlog and a scan`, async () => {
    using box = new Sandbox();
    const [talk, other] = [new Conversation(box), new Conversation(box)];
    await work(talk, "login");
    await begin(box);
    for (const one of [talk, other]) assert.equal((await work(one)).kept, false);
    assert.deepEqual([...Deno.readDirSync(join(box.moHome, "requests"))], []);
    await lift(box);
    const { id } = JSON.parse(box.read(join(box.moHome, "projects.jsonl")).split("\n")[0]);
    addToBacklog(box.moHome, { transcript: other.path, projectId: id, root: box.project });
    assert.equal((await work(talk, "search")).kept, false);
    await assertNeverStored(box);
    assert.deepEqual(await standing(box), ["growing 2"]);
  });
}

Deno.test("mo use leaves no request in a muted conversation, or with --no", async () => {
  using box = new Sandbox();
  const [muted, other] = [new Conversation(box), new Conversation(box)];
  await muted.type("don't run orchestrator");
  assert.match((await muted.type("mo use code-review the merger")).context, /code-review/);
  await other.type("mo use code-review the merger --no");
  assert.doesNotMatch(everythingIn(box.moHome), SECRET);
  assert.ok(!existsSync(join(box.moHome, "offered")));
});

const DAMAGES = {
  "pauses.json": [(text) => text.slice(0, text.indexOf("Z")), /line 5: "from": "\d{4}.*\n.*mo pause --off/],
  "config.json": [() => '{\n  "ignore_words": [\n    "MERG",\n  ]\n}\n', /line 3: "MERG",/],
  "projects.jsonl": [(text) => `${text}{"version":1,"id\n`, /line 2: \{"version":1,"id.*\n.*mo memory repair/],
  "opt_outs.json": [(text) => text.slice(0, 10), /line 2: "versi.*\n.*mo memory repair/],
};

for (const [file, [damage, line]] of Object.entries(DAMAGES)) {
  Deno.test(`a damaged ${file} stops recording, and its line is told once`, async () => {
    using box = new Sandbox();
    const [talk, path] = [new Conversation(box), join(box.moHome, file)];
    await config(box, "set threshold 4");
    await work(talk, "login");
    if (file === "pauses.json") await box.mo(["pause"]);
    box.write(path, damage(box.read(path)));
    const [first, second] = [await work(talk), await work(talk)];
    assert.deepEqual([first.kept, second.kept], [false, false]);
    assert.equal(first.notices.split("recording is paused").length, 2);
    assert.match(first.notices, line);
    assert.doesNotMatch(second.notices, /paused/);
    const scan = await box.mo(["scan"]);
    assert.ok(scan.code === 1 && scan.stderr.includes(`${file}" at line`), scan.stderr);
    if (file === "pauses.json") assert.match((await box.mo(["pause", "--off"])).stderr, /repaired/);
    else if (file === "config.json") await edit(box, { ignore_words: ["MERG"] });
    else {
      assert.match((await box.mo(["memory", "repair"])).stdout, new RegExp(`${file} was damaged[^]*${file}.damaged-`));
      assert.ok((await work(talk)).kept);
      return assert.deepEqual(await standing(box), ["growing 4"]);
    }
    await work(talk, "search");
    await edit(box, {});
    await assertNeverStored(box);
    assert.deepEqual(await standing(box), ["growing 2"]);
  });
}

Deno.test("a torn last line of projects.jsonl is passed over, also once others follow it", async () => {
  using box = new Sandbox();
  const path = join(box.moHome, "projects.jsonl");
  await work(new Conversation(box));
  box.write(path, box.read(path) + box.read(path).slice(0, 40));
  for (const name of ["second", "third"]) {
    const cwd = box.path(`../${name}`);
    Deno.mkdirSync(cwd);
    assert.deepEqual((await work(new Conversation(box, { cwd }))).kept, true);
  }
  const { checkouts, damage } = new KnownProjects(box.moHome);
  assert.deepEqual([checkouts.length, damage], [3, undefined]);
});

for (const file of ["opt_outs.json", "config.json"]) {
  Deno.test(`repair mends an emptied ${file}, and the opt-outs stay in force`, async () => {
    using box = new Sandbox();
    const [talk, secret] = [new Conversation(box), box.path("../secret")];
    Deno.mkdirSync(secret);
    await config(box, "add ignore_words MERG");
    await box.mo(["config", "add", "ignored_projects", secret]);
    box.write(join(box.moHome, file), "");
    assert.ok(!(await work(talk)).kept);
    const { mended, damaged_files } = await box.json(["memory", "repair", "--json"]);
    assert.deepEqual([mended.map((line) => line.includes(file)), damaged_files], [[true], []]);
    await work(new Conversation(box, { cwd: secret }), "login");
    await work(talk, "search");
    await assertNeverStored(box);
    assert.deepEqual([await standing(box), await standing(box, "--project", secret)], [["growing 1"], []]);
  });
}

Deno.test("repair pauses mo if both files that knew the opt-outs are lost", async () => {
  using box = new Sandbox();
  await config(box, "add ignore_words MERG");
  for (const name of ["config.json", "opt_outs.json"]) box.write(join(box.moHome, name), "");
  assert.match((await box.mo(["memory", "repair"])).stdout, /opt-outs may be lost\. mo is paused/);
  assert.ok(!(await work(new Conversation(box))).kept);
});

Deno.test("repair keeps the whole entries of opt_outs.json, pauses for pauses.json, and leaves settings alone", async () => {
  using box = new Sandbox();
  const at = (name) => join(box.moHome, name);
  for (const change of ["add ignore_words a{b}", "remove ignore_words a{b}", "add ignore_words merger"]) {
    await config(box, change);
  }
  box.write(at("opt_outs.json"), box.read(at("opt_outs.json")).slice(0, -30));
  box.write(at("pauses.json"), "");
  assert.match((await box.mo(["memory", "repair"])).stdout, /mo is paused until `mo pause --off`/);
  const { optOuts, pauses, damage } = readPolicy(box.moHome);
  assert.deepEqual(optOuts.map(({ entry, to }) => [entry, Boolean(to)]), [["a{b}", true], ["merger", false]]);
  assert.deepEqual([pauses.map(({ to }) => to), damage], [[undefined], undefined]);

  for (const [name, text, cause] of [["config.json", "{,", /line 1/], ["opt_outs.json", '{"version":2}', /newer mo/]]) {
    box.write(at(name), text);
    const { code, stderr } = await box.mo(["memory", "repair"]);
    assert.deepEqual([code, stderr.includes(name), cause.test(stderr), box.read(at(name))], [1, true, true, text]);
  }
});

Deno.test("a misspelt opt-out stops recording until it is corrected, and any other unknown key does not", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  await edit(box, { colour: "blue", ignore_projects: [box.project] });
  const { kept, notices } = await work(talk);
  assert.ok(!kept);
  assert.match(notices, /recording is paused.*ignore_projects/s);
  await config(box, "unset ignore_projects");
  assert.ok((await work(talk)).kept);
});

Deno.test("mending pauses.json keeps the pauses before the damage, and the time between them", async () => {
  using box = new Sandbox();
  const text = JSON.stringify({
    version: 1,
    pauses: [{ from: "2026-01-01T00:00:00.000Z", to: "2026-02-01T00:00:00.000Z" }, {
      from: "2026-04-01T00:00:00.000Z",
    }],
  });
  box.write(join(box.moHome, "pauses.json"), text.slice(0, -3));
  for (const day of ["2026-01-15", "2026-03-15", "2026-04-15"]) committing(box, 1, { day });
  await box.mo(["pause", "--off"]);
  assert.equal((await box.json(["scan", "--json"])).recorded, 1);
});

Deno.test("the first formats of the project record and of the opt-outs' history are read whole", () => {
  const home = join(ROOT, "tests", "fixtures", "formats", "projects-1");
  const [known, policy] = [new KnownProjects(home), readPolicy(home)];
  assert.deepEqual([known.checkouts.length, known.damage, policy.damage], [10, undefined, undefined]);
  const cloneOf = (origin) => known.identify({ root: "/new", git: "/new/.git", origin, inode: "1-1", cloned: true });
  assert.equal(cloneOf("github.com/acme/store").id, "4f5a430bef7c57cb");
  assert.equal(cloneOf("github.com/acme/shop").news.from, "4f5a430bef7c57cb");
  assert.deepEqual(["x.org/secret", "x.org/local"].map((origin) => isIgnored(cloneOf(origin), policy)), [true, false]);
  const wordsAt = (timestamp) => configFor({ timestamp, endedAt: timestamp }, policy).ignore_words;
  assert.deepEqual(["2026-12-25T13:39:09.500Z", "2026-12-26T00:00:00.000Z"].map(wordsAt), [["merger"], []]);
});

Deno.test("the judge is sent nothing of a project that has been ignored since its case was queued", async () => {
  using box = new Sandbox();
  await config(box, "set judge true");
  await committing(box, 1).stop();
  const [{ id: projectId }] = new KnownProjects(box.moHome).checkouts;
  const triesTheJudge = async () => {
    await transact(box.moHome, async (transaction) => {
      const [{ id: turnId }] = await new ProjectMemory(transaction, projectId).invocations(1);
      await queueCase(transaction, { projectId, turnId, candidates: [1], host: "claude" }, 5);
    });
    const before = readLog(box.moHome).length;
    await box.mo(["memory", "upkeep"]);
    // No host is installed here, so an attempt ends in the log.
    return readLog(box.moHome).length > before;
  };
  assert.equal(await triesTheJudge(), true);
  await config(box, "add ignored_projects .");
  assert.equal(await triesTheJudge(), false);
});

Deno.test("the fault in a JSON text is found wherever it is", () => {
  const faults = [
    '{"a": [1, 2^,]}',
    '{"a": 1^,\n}',
    '{"a": 1 ^"b": 2}',
    '{"a": ^x}',
    '{"a": "b^c',
    "{} ^x",
    "{^// a\n}",
  ];
  for (const text of faults) assert.equal(jsonFaultOffset(text.replace("^", "")), text.indexOf("^"), text);
});
