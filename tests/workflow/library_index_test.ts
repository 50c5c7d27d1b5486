import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { respond } from "../../hooks/prompt.ts";
import { acceptVersion } from "../../lib/projects/accepted.ts";
import { readPolicy } from "../../lib/projects/policy.ts";
import { setEnabled, trustPath } from "../../lib/projects/trust.ts";
import { indexEntries } from "../../lib/workflow/index/entry.ts";
import { loadIndex, markNoticed } from "../../lib/workflow/index/load.ts";
import { loadLibrary } from "../../lib/workflow/library.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named, scopeIn } from "./builders.ts";

const writeOwn = (box, name, text = named(name)) => box.write(join(box.moHome, "workflows", `${name}.yaml`), text);
const cacheOf = (box) => join(box.moHome, "cache/index.json");

async function described(box) {
  const { entries } = await loadIndex(scopeIn(box));
  return entries.filter(({ source }) => source !== "built-in").map(({ name, description }) =>
    `${name}: ${description}`
  );
}

Deno.test("the index equals the library's trusted, enabled workflows, fresh or cached", async () => {
  using box = new Sandbox();
  for (const name of ["code-review", "stranger"]) box.write(`.mo/workflows/${name}.yaml`, named(name));
  for (const name of ["mine", "off"]) writeOwn(box, name, named(name, { examples: ["修复登录页的按钮"] }));
  acceptVersion(scopeIn(box), "code-review.yaml", named("code-review"));
  setEnabled(scopeIn(box), "off", { enabled: false, global: false });
  const expected = indexEntries(loadLibrary(scopeIn(box)).entries);
  const plain = (entry) => Object.fromEntries(Object.keys(expected[0]).map((key) => [key, entry[key]]));
  assert.deepEqual((await loadIndex(scopeIn(box))).entries.map(plain), expected);
  assert.deepEqual((await loadIndex(scopeIn(box))).entries.map(plain), expected);
  assert.deepEqual(await described(box), ["code-review: A sample", "mine: A sample"]);
});

Deno.test("an edit, a new file and a removal show at once, and only changed files are parsed", async () => {
  using box = new Sandbox();
  const [, , gone] = ["edited", "kept", "removed"].map((name) => writeOwn(box, name));
  await described(box);
  box.write(cacheOf(box), box.read(cacheOf(box)).replaceAll("A sample", "in cache"));
  writeOwn(box, "added");
  writeOwn(box, "edited", named("edited", { description: "Something new" }));
  Deno.removeSync(gone);
  assert.deepEqual(await described(box), ["added: A sample", "edited: Something new", "kept: in cache"]);
});

Deno.test("a damaged cache, or one from another version, is rebuilt", async () => {
  using box = new Sandbox();
  writeOwn(box, "mine");
  await described(box);
  const good = box.read(cacheOf(box));
  const older = good.replace(/\n\d+ (?=.*$)/, "\n0 ").replace("A sample", "outdated");
  for (const bad of [good.slice(0, 99), "null", good.replaceAll('"profile"', '"x"'), older]) {
    box.write(cacheOf(box), bad);
    assert.deepEqual(await described(box), ["mine: A sample"]);
    assert.equal(box.read(cacheOf(box)), good);
  }
});

Deno.test("broken and untrusted files are named once, and the others still work", async () => {
  using box = new Sandbox();
  writeOwn(box, "good");
  writeOwn(box, "bad", "a: 1\na: 2\n");
  for (const root of [".", "worktree"]) box.write(`${root}/.mo/workflows/stranger.yaml`, named("stranger"));
  const { notices } = await loadIndex(scopeIn(box));
  assert.deepEqual(notices.map(({ kind, path, detail }) => [kind, basename(path), detail]), [
    ["untrusted", "stranger.yaml", ""],
    ["broken", "bad.yaml", 'line 2: Cannot read the YAML: the key "a" is repeated'],
  ]);
  assert.equal(markNoticed(scopeIn(box), notices), true);
  assert.deepEqual((await loadIndex(scopeIn(box))).notices, []);
  assert.deepEqual((await loadIndex(scopeIn(box, box.path("worktree")))).notices, []);
  assert.deepEqual(await described(box), ["good: A sample"]);
});

Deno.test("where no cache can be written, and the trust list is too new, the user's workflows still load", async () => {
  using box = new Sandbox();
  writeOwn(box, "mine");
  box.write(join(box.moHome, "cache"), "a file in the folder's place");
  box.write(trustPath(box.moHome), '{"version":3}\n');
  assert.deepEqual(await described(box), ["mine: A sample"]);
  const { notices } = await loadIndex(scopeIn(box));
  assert.match(notices[0].detail, /a newer mo wrote it/);
  assert.equal(markNoticed(scopeIn(box), notices), false);
});

Deno.test("past its deadline the index gets one file further each time, and no starter stands in meanwhile", async () => {
  using box = new Sandbox();
  for (const name of ["a", "b", "code-review"]) writeOwn(box, name);
  const rounds = [];
  for (let i = 0; i < 4; i++) {
    const { entries } = await loadIndex(scopeIn(box), 0);
    rounds.push(
      entries.filter(({ name }) => /^(?:a|b|code-review|write-tests)$/.test(name)).map(({ name }) => name).join(),
    );
  }
  assert.deepEqual(rounds, ["a,write-tests", "a,b,write-tests", ...Array(2).fill("a,b,code-review,write-tests")]);
});

Deno.test("a prompt hook with no time for 5,000 workflows answers, and the next one goes on from there", async () => {
  using box = new Sandbox();
  const text = named("NAME", { triggers: ["water fern NAME"] });
  for (let i = 1000; i < 6000; i++) writeOwn(box, `w${i}`, text.replaceAll("NAME", `w${i}`));
  const indexed = () => box.read(cacheOf(box)).split("\n").length;
  const conversation = {
    host: "claude",
    cwd: box.project,
    sessionId: "one",
    isKnownAttended: () => false,
    scope: scopeIn(box),
  };
  const event = { ...conversation, prompt: "water fern w1001", deadline: 0, debug() {}, showsNotices: () => true };
  assert.equal((await respond(event, readPolicy(box.moHome))).notice, "");
  const first = indexed();
  assert.match((await respond(event, readPolicy(box.moHome))).notice, /w1001/);
  assert.equal(indexed(), first + 1);
});
