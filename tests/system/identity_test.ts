// A project keeps what was stored for it through changes to its folder and origin, made here with real git.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../lib/system/hash.ts";
import { committing, everythingIn, standing } from "../support/conversation.ts";
import { git, hasGit, makeClone, makeRepository } from "../support/git.ts";
import { Sandbox } from "../support/sandbox.ts";

const SHOP = "git@github.com:acme/shop.git";
const OTHER = "git@github.com:acme/other.git";

const test = (name, body) =>
  Deno.test(name, { ignore: !hasGit }, async () => {
    using box = new Sandbox();
    await body(box, (name) => join(box.home, name));
  });

const learn = (box, cwd, times) => committing(box, times, { cwd }).stop();
const learned = (box, folder) => standing(box, "--project", folder);
const setOrigin = (box, folder, url) => git(box, folder, "remote", "set-url", "origin", url);
const isOffered = async (box, cwd) =>
  /commit-push/.test((await committing(box, 0, { cwd }).type("commit and push")).context);

async function accept(box, cwd) {
  await learn(box, cwd, 3);
  await box.json(["propose", "--pattern-id", "1", "--yes"], { cwd });
}

/** Leaves the home as format 1 did: ids that are hashes of the identity, and no record of projects. */
function asFormatOne(box, identity) {
  assert.equal(JSON.parse(box.read(join(box.moHome, "projects.jsonl")).split("\n")[0]).id, shortHash(identity));
  Deno.removeSync(join(box.moHome, "projects.jsonl"));
}

test("memory, decisions and trust follow git init, a new origin, a changed one and a move", async (box, at) => {
  let folder = box.project;
  await accept(box, folder);
  const changes = [
    () => makeRepository(box, folder),
    () => git(box, folder, "remote", "add", "origin", SHOP),
    () => git(box, folder, "remote", "remove", "origin"),
    () => git(box, folder, "remote", "add", "origin", OTHER),
    async () => {
      await setOrigin(box, folder, "https://example.com/moved");
      Deno.renameSync(folder, folder = at("moved"));
      Deno.mkdirSync(box.project);
    },
  ];
  const before = await learned(box, folder);
  assert.match(before[0], /crystallized/);
  for (const change of changes) {
    await change();
    assert.ok(await isOffered(box, folder), String(change));
    assert.deepEqual(await learned(box, folder), before);
  }
  assert.deepEqual(await learned(box, await makeClone(box, at("clone"), "https://example.com/moved.git")), before);
  assert.deepEqual(await learned(box, box.project), []);
});

test("what is forgotten after a move and a new origin is gone, and no scan brings it back", async (box, at) => {
  await learn(box, await makeRepository(box, at("old")), 3);
  Deno.renameSync(at("old"), at("new"));
  await git(box, at("new"), "remote", "add", "origin", SHOP);
  await box.mo(["memory", "forget", "--all", "--yes"], { cwd: at("new") });
  assert.equal((await box.json(["scan", "--json"])).recorded, 0);
  assert.doesNotMatch(everythingIn(box.moHome), /please commit/);
});

test("a repository with no origin is found after a move to another disk, and a copy is not it", async (box, at) => {
  await learn(box, await makeRepository(box, at("old")), 2);
  for (const name of ["copy", "new"]) cpSync(at("old"), at(name), { recursive: true });
  assert.deepEqual(await learned(box, at("copy")), []);
  Deno.removeSync(at("old"), { recursive: true });
  assert.deepEqual(await learned(box, at("new")), ["growing 2"]);
});

test("other clones stay behind when one changes its origin, unless they change theirs too", async (box, at) => {
  for (const name of ["a", "b", "c"]) await learn(box, await makeClone(box, at(name), SHOP), 1);
  for (const name of ["a", "c"]) await setOrigin(box, at(name), OTHER);
  assert.deepEqual(await learned(box, at("a")), ["ready 3"]);
  await learn(box, at("b"), 1);
  await makeClone(box, at("d"), SHOP);
  const all = await Promise.all(["a", "b", "c", "d"].map((name) => learned(box, at(name))));
  assert.deepEqual(all, [["ready 3"], ["growing 1"], ["ready 3"], ["growing 1"]]);
});

for (const kind of ["folder", "emptied folder", "repository", "format 1 repository"]) {
  test(`another repository cloned over the ${kind} inherits nothing, by scan either`, async (box, at) => {
    const folder = at("shop");
    if (kind.endsWith("folder")) Deno.mkdirSync(folder);
    else await makeRepository(box, folder);
    await accept(box, folder);
    if (kind.startsWith("format 1")) asFormatOne(box, join(folder, ".git"));
    Deno.renameSync(join(folder, ".mo"), at("kept"));
    if (kind !== "emptied folder") Deno.removeSync(folder, { recursive: true });
    await makeClone(box, folder, OTHER);
    Deno.renameSync(at("kept"), join(folder, ".mo"));
    assert.equal(await isOffered(box, folder), false);
    assert.deepEqual(await learned(box, folder), []);
    if (kind.startsWith("format 1")) return;
    committing(box, 2, { cwd: folder });
    await box.mo(["scan"]);
    assert.deepEqual(await learned(box, folder), []);
  });
}

test("two projects with memory stay two, and one with none joins its origin's", async (box, at) => {
  await learn(box, await makeClone(box, at("known"), SHOP), 2);
  await learn(box, await makeRepository(box, at("own")), 1);
  assert.deepEqual(await learned(box, await makeRepository(box, at("blank"))), []);
  for (const name of ["own", "blank"]) await git(box, at(name), "remote", "add", "origin", SHOP);
  await makeClone(box, at("later"), SHOP);
  const all = [];
  for (const name of ["own", "own", "known", "blank", "later"]) all.push(...await learned(box, at(name)));
  assert.deepEqual(all, ["growing 1", "growing 1", "growing 2", "growing 2", "growing 2"]);
});

for (const kind of ["folder", "repository"]) {
  test(`a ${kind} stored in format 1 is found although it gained an origin unseen`, async (box) => {
    if (kind === "repository") await makeRepository(box, box.project);
    await accept(box, box.project);
    asFormatOne(box, kind === "folder" ? box.project : join(box.project, ".git"));
    await makeRepository(box, box.project, SHOP);
    assert.match((await box.mo(["step", "start", "commit-push"])).stdout, /git/);
    for (const words of [["list"], ["show", "commit-push"], ["validate"], ["match", "--text", "hi"]]) {
      await box.mo(words);
    }
    assert.ok(!existsSync(join(box.moHome, "projects.jsonl")), "a model's command wrote in mo's home");
    assert.ok(await isOffered(box, box.project));
    assert.match((await learned(box, box.project))[0], /crystallized/);
  });
}

test("format 1's id is found where the origin is now read differently, and new clones join it", async (box, at) => {
  await makeClone(box, at("old"), "ssh://git@ssh.github.com:443/acme/shop.git");
  const line = { version: 1, project: shortHash("ssh.github.com/acme/shop"), name: "code-review", enabled: false };
  box.write(join(box.moHome, "trust.jsonl"), `${JSON.stringify(line)}\n`);
  await makeClone(box, at("new"), SHOP);
  const offers = [];
  for (const cwd of [at("old"), at("new"), box.project]) {
    offers.push(/code-review/.test((await committing(box, 0, { cwd }).type("do a code review")).context));
  }
  assert.deepEqual(offers, [false, false, true]);
});

test("a transcript from another kind of system is not filed under the folder that scan runs in", async (box) => {
  await makeRepository(box, box.project, SHOP);
  for (const cwd of ["Q:\\work\\shop", "q:/work/Shop/", "Q:\\work\\shop\\.worktrees\\a"]) committing(box, 1, { cwd });
  committing(box, 1, { cwd: "Q:\\work\\blog" });
  assert.match((await box.mo(["scan"])).stdout, /gone[^]*mo scan --from q:\/work\/shop +# 1 routine\n/);
  assert.deepEqual(await standing(box), []);
  await box.mo(["scan", "--from", "Q:\\work\\shop"]);
  assert.deepEqual(await standing(box), ["ready 3"]);
});
