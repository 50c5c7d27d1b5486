import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findProgram } from "../../lib/system/program.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

/** The words that start a tool of this machine's, or undefined with a printed reason. */
export function tool(name: string) {
  const words = findProgram(name, Deno.env.toObject());
  if (!words) console.warn(`Skipping the tests that need ${name}: it is not on PATH.`);
  return words;
}

const NETWORK = /^(?:(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|DENO_CERT|DENO_TLS_CA_STORE)$/i;

/** What a package manager needs in order to reach its registry, with these tools on PATH. */
export function downloading(box: Sandbox, tools: string[][]) {
  const network = Object.entries(Deno.env.toObject()).filter(([name]) => NETWORK.test(name));
  const folders = [...tools.map(([program]) => dirname(program)), box.env.PATH];
  return { ...Object.fromEntries(network), PATH: folders.join(delimiter) };
}

/** Runs a program that must succeed, and gives what it printed. */
export async function must(box: Sandbox, words: string[], options = {}) {
  const { code, stdout, stderr } = await box.run(words, options);
  assert.equal(code, 0, `${words.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** A sandbox whose environment holds a home, a temporary folder and nothing else that the system can do without. */
export function bareSandbox() {
  const box = new Sandbox();
  for (const name of ["DENO_DIR", "DENO_NO_UPDATE_CHECK", "LANG"]) delete box.env[name];
  box.env.PATH = join(box.root, "nothing");
  return box;
}

export const isLinux = Deno.build.target === "x86_64-unknown-linux-gnu";
export const micromamba = isLinux && tool("micromamba");

/** A program from conda-forge, kept in a git-ignored folder. */
export async function fromConda(box, name, spec) {
  const folder = join(ROOT, ".cache", spec.replace("=", "-"));
  const words = [...micromamba, "create", "-y", "-p", folder, "-c", "conda-forge", spec];
  if (!existsSync(join(folder, "bin", name))) await must(box, words, { env: downloading(box, []) });
  return join(folder, "bin", name);
}
