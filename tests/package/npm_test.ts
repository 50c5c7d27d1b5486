import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { hookWords } from "../support/installed.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { downloading, fromConda, micromamba, must, tool } from "./support.ts";

const [npm, node, git] = ["npm", "node", "git"].map(tool);
const ignore = !npm || !node || !git;

function registry() {
  const [program, ...args] = [...npm, "config", "get", "registry"];
  return new TextDecoder().decode(new Deno.Command(program, { args }).outputSync().stdout).trim();
}

/** A repository with the files that git would have, and an environment in which npm installs under the sandbox. */
async function prepare(box) {
  const env = {
    ...downloading(box, [npm, node, git]),
    npm_config_prefix: join(box.root, "global"),
    NPM_CONFIG_REGISTRY: registry(),
  };
  const source = join(box.root, "source");
  const listing = [...git, "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const name of (await must(box, listing, { cwd: ROOT })).split("\0").filter(Boolean)) {
    if (existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(source, name));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "All"]]) {
    await must(box, [...git, ...args], { cwd: source });
  }
  return { env, source };
}

/** The package runs the demo, passes exit codes on, and installs hooks that outlive it. */
async function assertWorks(box, env) {
  const isWindows = Deno.build.os === "windows";
  const mo = join(env.npm_config_prefix, isWindows ? "mo.cmd" : "bin/mo");
  const options = { env: { ...env, DENO_DIR: join(box.root, "empty-cache") } };
  assert.match(await must(box, [mo, "demo"], options), /saved the workflow/);
  assert.equal((await box.run([mo, "no-such-command"], options)).code, 2);
  await must(box, [mo, "install"], options);
  Deno.removeSync(env.npm_config_prefix, { recursive: true });
  const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: "fix the bug" });
  assert.match(await must(box, hookWords(box), { stdin }), /bug-fix-workflow/);
}

Deno.test("the npm tarball installs outside the checkout and runs", { ignore }, async () => {
  using box = new Sandbox();
  const { env, source } = await prepare(box);
  await must(box, [Deno.execPath(), "task", "bundle"], { cwd: source });
  const tarball = (await must(box, [...npm, "pack", "--pack-destination", box.root], { cwd: source, env })).trim();
  Deno.removeSync(source, { recursive: true });
  await must(box, [...npm, "install", "--global", join(box.root, tarball.split("\n").at(-1))], { env });
  // It brings its bundle, so it needs no registry from here on.
  await assertWorks(box, { PATH: env.PATH, npm_config_prefix: env.npm_config_prefix });
});

/** The manual's arguments for npm, with this repository as the URL. */
function fromGit(source) {
  const [, line] = /`npm (install [^`]*git\+URL)`/.exec(Deno.readTextFileSync(join(ROOT, "docs/reference/install.md")));
  return line.split(" ").map((word) => word.replace("URL", pathToFileURL(source).href));
}

Deno.test("a git URL installs outside the checkout and runs", { ignore }, async () => {
  using box = new Sandbox();
  const { env, source } = await prepare(box);
  await must(box, [...npm, ...fromGit(source)], { env });
  Deno.removeSync(source, { recursive: true });
  await assertWorks(box, env);
});

Deno.test(
  "so it does on npm 12, which allows no git URL or script unasked",
  { ignore: ignore || !micromamba },
  async () => {
    using box = new Sandbox();
    const { env, source } = await prepare(box);
    const newNode = await fromConda(box, "node", "nodejs=24");
    env.PATH = dirname(newNode) + delimiter + env.PATH;
    const prefix = join(box.root, "npm-12");
    await must(box, [...npm, "install", "--global", "--prefix", prefix, "npm@12.2.3"], { env });
    const newNpm = join(prefix, "bin", "npm");
    const unasked = await box.run([newNpm, "install", "-g", fromGit(source).at(-1)], { env });
    assert.match(unasked.stderr, /EALLOWGIT/);
    await must(box, [newNpm, ...fromGit(source)], { env });
    await assertWorks(box, env);
  },
);
