#!/usr/bin/env node
// The npm package's `mo`: Node starts the bundle on the runtime from the `deno` package. Hooks never come this way.
// That package is an optional dependency because Deno would otherwise fetch it for every task in a clone.
import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants as modes, cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

function isWritable(folder) {
  try {
    accessSync(folder, modes.W_OK);
    return true;
  } catch {
    return false;
  }
}

function fail(message) {
  console.error(`mo: ${message}`);
  process.exit(1);
}

function runtime() {
  try {
    const starter = createRequire(import.meta.url).resolve("deno/bin.cjs");
    const executable = join(dirname(starter), process.platform === "win32" ? "deno.exe" : "deno");
    // Where install scripts are off, the starter puts the executable there on its first run.
    return existsSync(executable) ? [executable] : [process.execPath, starter];
  } catch {
    return fail("Cannot find the `deno` package. Install mo again without --omit=optional.");
  }
}

const [program, ...before] = runtime();

/**
 * A tarball brings the bundle; a git URL brings only the source, which is bundled on the first run. A `prepare` script
 * would be the usual way, but npm cannot install a package that has one globally from git.
 */
function bundleFolder() {
  const dist = join(ROOT, "dist");
  if (existsSync(join(dist, "mo.js"))) return dist;
  console.error("mo: building from source; this needs the npm registry.");
  // Deno will not read TypeScript below node_modules.
  const copy = mkdtempSync(join(tmpdir(), "mo-source-"));
  process.on("exit", () => rmSync(copy, { recursive: true, force: true }));
  cpSync(ROOT, copy, { recursive: true, filter: (path) => path !== join(ROOT, "node_modules") });
  const folder = isWritable(ROOT) ? dist : join(copy, "dist");
  const args = [...before, "run", "-A", "--quiet", join("scripts", "bundle.ts"), folder];
  const { status } = spawnSync(program, args, { cwd: copy, stdio: ["ignore", 2, 2] });
  return status === 0 ? folder : fail("Cannot build from source. Try again, or install a release's tarball.");
}

const bundle = join(bundleFolder(), "mo.js");
const flags = ["-A", "--quiet", "--no-config", "--no-lock", "--no-npm", "--unstable-kv"];
// As in lib/system/runtime_variables.ts, which hands these back to the programs that mo starts.
const aside = ([name, value]) => [/^(?:DENO_(?!DIR$)|NODE_|OTEL_)/.test(name) ? `MO_USER_${name}` : name, value];
const env = Object.fromEntries(Object.entries(process.env).map(aside));
const child = spawn(program, [...before, "run", ...flags, bundle, ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { DENO_NO_UPDATE_CHECK: "1", ...env },
});
// A terminal sends Ctrl-C to the child as well, and a second one would cut its cleaning up short.
process.on("SIGINT", () => process.stdin.isTTY || process.platform === "win32" || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`Cannot start "${program}": ${error.message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
