// For tests of an installed mo.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileActionsOf } from "../../lib/cli/install_output.ts";
import { CLAUDE_SETTINGS } from "../../lib/hosts/claude/settings.ts";
import { applyInstall } from "../../lib/install/apply.ts";
import { readBundle } from "../../lib/install/bundle.ts";
import { planInstall } from "../../lib/install/plan.ts";
import { runtimePath } from "../../lib/install/program/layout.ts";
import { findProject } from "../../lib/projects/known_projects.ts";
import { bundleArguments } from "../../lib/system/detach.ts";
import { installedProgram } from "../../lib/system/model_command.ts";
import { runIn } from "../../lib/system/surroundings.ts";
import { BUNDLE, ROOT, type RunOptions, type Sandbox } from "./sandbox.ts";

/** Puts the bundle in the sandbox, as a download would lie there, and gives the words that start it. */
export function download(box: Sandbox) {
  // A binary or a bundle's mo.js to test in place of the source, as the release workflow does.
  const given = Deno.env.get("MO_TEST_PROGRAM");
  if (given) return given.endsWith(".js") ? [Deno.execPath(), ...bundleArguments(given)] : [given];
  for (const [name, text] of readBundle(dirname(BUNDLE))) box.write(join(box.root, "download", name), text);
  return [Deno.execPath(), ...bundleArguments(join(box.root, "download", "mo.js"))];
}

/** Runs `mo install` from a download, which must succeed. */
export async function install(box: Sandbox, args = ["--target=both"], options: RunOptions = {}) {
  const result = await box.run([...download(box), "install", ...args], options);
  assert.equal(result.code, 0, result.stdout + result.stderr);
  return result;
}

/** The part of an install that edits the hosts' files, in this process: no program is copied and no hook is tried. */
export async function installHostFiles(box: Sandbox, hosts = ["claude", "codex"], options: RunOptions = {}) {
  let result;
  await box.call((given) =>
    runIn(given, async () => {
      const plan = planInstall(box.moHome, hosts, { kind: "bundle", files: [] });
      const notes = [...plan.notes, ...await applyInstall(plan, findProject(".")), ...plan.nextSteps];
      result = { actions: fileActionsOf(plan), notes: notes.join("\n") };
    }), options);
  return result;
}

/** Runs the installed `mo`. Deno's cache is then the installed one, as it is for a user. */
export function installed(box: Sandbox, args: string[], { home = box.moHome, ...options } = {}) {
  const { DENO_DIR } = box.env;
  delete box.env.DENO_DIR;
  try {
    return box.run([installedProgram(home), ...args], options);
  } finally {
    if (DENO_DIR) box.env.DENO_DIR = DENO_DIR;
  }
}

/** The words of Claude Code's installed hook. */
export function hookWords(box: Sandbox, event = "UserPromptSubmit") {
  const { hooks } = JSON.parse(box.read(join(box.home, ".claude/settings.json")));
  return CLAUDE_SETTINGS.wordsOf(hooks[event].at(-1).hooks[0]);
}

/** The program that is 100 MB: the runtime, or the binary. */
export function executableIn(home: string) {
  return [runtimePath(home), installedProgram(home)].find(existsSync);
}

/**
 * Fills the sandbox with a home that a release made at /home/user, installed for both hosts: memory, two trusted
 * workflows, a failed run and a brain run that waits. The runtime is this one, and the bundle's scripts are left out.
 * Release 1 is the commit 56ef92c, and release 2 is fb3126b.
 */
export function releasedHome(box: Sandbox, release = 1) {
  const sample = join(ROOT, `tests/fixtures/formats/installed-${release}`);
  for (const name of readdirSync(sample, { recursive: true })) {
    if (!lstatSync(join(sample, name)).isFile()) continue;
    const bytes = readFileSync(join(sample, name));
    // Memory and skills are known by their hashes, so they keep the old path.
    const isMoved = /\.(?:jsonl?|env)$|bin\/mo$/.test(name);
    const content = isMoved ? bytes.toString().replaceAll("/home/user", box.home) : bytes;
    box.write(join(box.home, name.replaceAll("dot-", ".")), content);
  }
  Deno.copyFileSync(Deno.execPath(), runtimePath(box.moHome));
  box.write(".git/config", '[remote "origin"]\n\turl = https://example.com/acme/shop.git\n');
}

/** Every folder, file and link below `folder`, with its mode and a hash of its content. */
export function snapshot(folder: string, found = {}, prefix = "") {
  for (const name of readdirSync(folder)) {
    const [path, key] = [join(folder, name), prefix + name];
    const info = lstatSync(path);
    if (info.isSymbolicLink()) found[key] = `link to ${readlinkSync(path)}`;
    // The runtime would take most of a test's time to read.
    else if (info.size > 50_000_000) found[key] = `${info.mode} ${info.size} ${info.ino} ${info.ctimeMs}`;
    else if (info.isFile()) found[key] = `${info.mode} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`;
    else snapshot(path, Object.assign(found, { [key]: `${info.mode}` }), `${key}/`);
  }
  return found;
}
