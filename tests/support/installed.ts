// For tests of an installed mo.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { buildBundle } from "../../lib/install/bundle.ts";
import { bundleArguments } from "../../lib/system/detach.ts";
import { installedProgram } from "../../lib/system/model_command.ts";
import { ROOT, type RunOptions, type Sandbox } from "./sandbox.ts";

let built;

/** Puts a fresh bundle in the sandbox, as a download would lie there, and gives the words that start it. */
export async function download(box: Sandbox) {
  // A binary or a bundle's mo.js to test in place of the source, as the release workflow does.
  const given = Deno.env.get("MO_TEST_PROGRAM");
  if (given) return given.endsWith(".js") ? [Deno.execPath(), ...bundleArguments(given)] : [given];
  for (const [name, text] of await (built ??= buildBundle(ROOT))) box.write(join(box.root, "download", name), text);
  return [Deno.execPath(), ...bundleArguments(join(box.root, "download", "mo.js"))];
}

/** Runs `mo install` from a download, which must succeed. */
export async function install(box: Sandbox, args = ["--target=both"], options: RunOptions = {}) {
  const result = await box.run([...await download(box), "install", ...args], options);
  assert.equal(result.code, 0, result.stdout + result.stderr);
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
  const { command, args } = JSON.parse(box.read(join(box.home, ".claude/settings.json"))).hooks[event].at(-1).hooks[0];
  return [command, ...args];
}

/** Every folder, file and link below `folder`, with its mode and a hash of its content. */
export function snapshot(folder: string, found = {}, prefix = "") {
  for (const name of readdirSync(folder)) {
    const [path, key] = [join(folder, name), prefix + name];
    const info = lstatSync(path);
    if (info.isSymbolicLink()) found[key] = `link to ${readlinkSync(path)}`;
    else if (info.isFile()) found[key] = `${info.mode} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`;
    else snapshot(path, Object.assign(found, { [key]: `${info.mode}` }), `${key}/`);
  }
  return found;
}
