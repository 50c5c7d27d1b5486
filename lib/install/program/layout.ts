// What goes into `bin`: the compiled binary, or else the runtime, the bundle and a launcher.
import {
  BUNDLE_ENTRY,
  bundleArguments,
  HOOK_ENTRY,
  isCompiled,
  LEAN_HEAP,
  mainScript,
  RUNTIME_SETTINGS,
} from "../../system/detach.ts";
import { exists } from "../../system/files.ts";
import { dirname, isWindows, join } from "../../system/path.ts";
import { APP_FOLDER, RUNTIME_NAME, runtimeSettings, SET_ASIDE_IN_SH } from "../../system/runtime_variables.ts";
import { posixLine } from "../../system/shell_line.ts";
import { buildBundle, type Bundle, readBundle } from "../bundle.ts";
import type { InstallRecord } from "../record.ts";

export type ProgramKind = InstallRecord["program"];

export type ProgramFile = { path: string; executable: boolean } & ({ copyOf: string } | { text: string });

export interface Program {
  kind: ProgramKind;
  /** In the order in which they must be written for a running hook to find what it loads. */
  files: ProgramFile[];
}

export interface Layout {
  /** What people and models start. */
  launcher: string;
  /** What the launcher starts. */
  words: string[];
  /** What a host starts. Codex asks for approval again if it changes. */
  hookWords: string[];
  /** The files and folders that this kind of program has in `bin`. */
  paths: string[];
}

/** Has the launcher use another cache of compiled code, so that a trial of the hooks leaves no trace. */
export const CACHE_VARIABLE = "MO_RUNTIME_CACHE";

/**
 * A hook runs most functions and patterns once or twice, so compiling them is most of its work. These have all functions
 * kept compiled in the runtime's cache, patterns interpreted, and no garbage collected. Only the launcher names them.
 */
const SHORT_RUN = [
  "--v8-flags=--no-lazy,--regexp-tier-up-ticks=200,--no-regexp-peephole-optimization,--min-semi-space-size=8",
];

const ENDING = isWindows ? ".exe" : "";

/** The bundle's folder. */
export function appFolder(home: string): string {
  return join(home, "bin", APP_FOLDER);
}

export function runtimePath(home: string): string {
  return join(home, "bin", RUNTIME_NAME + ENDING);
}

export function layoutOf(home: string, kind: ProgramKind): Layout {
  const launcher = join(home, "bin", kind === "bundle" && isWindows ? "mo.cmd" : `mo${ENDING}`);
  if (kind === "binary") return { launcher, words: [launcher], hookWords: [launcher], paths: [launcher] };
  const [app, runtime] = [appFolder(home), runtimePath(home)];
  const words = [runtime, ...bundleArguments(join(app, BUNDLE_ENTRY), join(app, RUNTIME_SETTINGS))];
  // A host cannot start a batch file.
  const direct = [runtime, ...bundleArguments(join(app, HOOK_ENTRY), join(app, RUNTIME_SETTINGS))];
  const hookWords = isWindows ? direct.filter((word) => !LEAN_HEAP.includes(word)) : [launcher];
  return { launcher, words, hookWords, paths: [launcher, runtime, app] };
}

function launcherText(words: string[], bin: string): string {
  if (!isWindows) {
    const hookWords = [...words.slice(0, -1), ...SHORT_RUN, join(bin, APP_FOLDER, HOOK_ENTRY)];
    const cache = `DENO_DIR=\${${CACHE_VARIABLE}:-${posixLine([runtimeSettings(bin).DENO_DIR ?? ""])}}`;
    return `#!/bin/sh
${SET_ASIDE_IN_SH}
${cache}
export DENO_DIR
[ "$1" = hook ] && exec ${posixLine(hookWords)} "$@"
exec ${posixLine(words)} "$@"
`;
  }
  // cmd.exe reads a batch file in the console's code page, so this one names no folder.
  const line = words.map((word) => word.includes(bin) ? `"${word.replace(`${bin}\\`, "%~dp0")}"` : word).join(" ");
  // The failed jump ends the batch file first, so that it can be replaced or removed while mo runs.
  return `@goto #_end_# 2>NUL || ${line} %*\r\n`;
}

function settingsText(bin: string): string {
  return Object.entries(runtimeSettings(bin))
    .map(([name, value]) => [name, isWindows ? value.replaceAll("\\", "/") : value])
    // The format cannot hold every path. Deno then uses its usual cache.
    .flatMap(([name, value = ""]) => /["$\\\r\n]/.test(value) ? [] : [`${name}="${value}"\n`]).join("");
}

function bundleFiles(home: string, bundle: Bundle): ProgramFile[] {
  const [app, { launcher, words }] = [appFolder(home), layoutOf(home, "bundle")];
  // Without a package.json of its own, one in a folder above could declare the bundle CommonJS.
  const texts = [["package.json", '{ "type": "module" }\n'], [RUNTIME_SETTINGS, settingsText(dirname(app))], ...bundle];
  texts.push([HOOK_ENTRY, bundle.get(BUNDLE_ENTRY) ?? ""]);
  return [
    { path: runtimePath(home), copyOf: Deno.execPath(), executable: true },
    ...texts.map(([name = "", text = ""]) => ({ path: join(app, name), text, executable: false })),
    { path: launcher, text: launcherText(words, dirname(launcher)), executable: true },
  ];
}

/**
 * A conversation that is open keeps the hook command that it began with. If that names a runtime which the binary is
 * about to displace, something must answer to the name.
 */
function runtimeStandIn(home: string, hookPrograms: string[]): ProgramFile[] {
  const [path, { launcher }] = [runtimePath(home), layoutOf(home, "binary")];
  if (!exists(path) || (exists(appFolder(home)) && !hookPrograms.includes(path))) return [];
  if (isWindows) return [{ path, copyOf: Deno.execPath(), executable: true }];
  return [{ path, text: `#!/bin/sh\nexec ${posixLine([launcher])} "$@"\n`, executable: true }];
}

/** A self-sufficient copy of the program that is running, laid out for `home`, where hooks start `hookPrograms`. */
export async function thisProgram(home: string, hookPrograms: string[]): Promise<Program> {
  if (isCompiled()) {
    const binary = { path: layoutOf(home, "binary").launcher, copyOf: Deno.execPath(), executable: true };
    return { kind: "binary", files: [binary, ...runtimeStandIn(home, hookPrograms)] };
  }
  const script = mainScript();
  const bundle = script.endsWith(".ts") ? await buildBundle(dirname(script)) : readBundle(dirname(script));
  return { kind: "bundle", files: bundleFiles(home, bundle) };
}
