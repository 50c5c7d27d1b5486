// Puts the program in place and takes it away, while it may be running.
import { BUNDLE_ENTRY } from "../../system/detach.ts";
import {
  exists,
  listFolder,
  makeTempFolder,
  realPath,
  removeIfExists,
  replaceFile,
  statIfExists,
} from "../../system/files.ts";
import { readChunks } from "../../system/lines.ts";
import { basename, dirname, isWindows, join } from "../../system/path.ts";
import { surroundings } from "../../system/surroundings.ts";
import { readBundle } from "../bundle.ts";
import { sameBytes } from "../changes.ts";
import { appFolder, layoutOf, type Program, type ProgramFile } from "./layout.ts";

/** How long the parts of a replaced version stay, for a hook or a long run that has yet to load them. */
const GRACE_MS = 24 * 3600 * 1000;

function isSameFile(a: string, b: string): boolean {
  if (statIfExists(a)?.size !== statIfExists(b)?.size) return false;
  const others = readChunks(b);
  try {
    for (const chunk of readChunks(a)) if (!sameBytes(chunk, others.next().value)) return false;
    return true;
  } finally {
    others.return(undefined);
  }
}

export function isInPlace(file: ProgramFile): boolean {
  const info = statIfExists(file.path);
  if (!info || (file.executable && !isWindows && !((info.mode ?? 0) & 0o100))) return false;
  if ("copyOf" in file) return isSameFile(file.path, file.copyOf);
  const bytes = new TextEncoder().encode(file.text);
  return info.size === bytes.length && sameBytes(Deno.readFileSync(file.path), bytes);
}

/** Whether a file is some version of mo, or a script that starts one. It is read, never run. */
export function isOurProgram(path: string): boolean {
  const marks = /meta-orchestrator|mo-runtime|npm_launcher\.js|\.mo[\\/]bin[\\/]mo/;
  if (marks.test(basename(realPath(path)))) return true;
  const decoder = new TextDecoder("latin1");
  let text = "";
  for (const chunk of readChunks(path)) if (marks.test(text = text.slice(-32) + decoder.decode(chunk))) return true;
  return false;
}

function copyExecutable(from: string, to: string): void {
  const [fresh, old] = [`${to}.${Deno.pid}.tmp`, `${to}.${surroundings.now()}.old`];
  Deno.mkdirSync(dirname(to), { recursive: true });
  try {
    Deno.copyFileSync(from, fresh);
    if (!isWindows) Deno.chmodSync(fresh, 0o755);
    // Windows lets a running program be renamed, but not replaced.
    else if (exists(to)) Deno.renameSync(to, old);
    Deno.renameSync(fresh, to);
  } catch (error) {
    if (exists(old)) Deno.renameSync(old, to);
    removeIfExists(fresh);
    throw error;
  }
}

function partsInUse(app: string): string[] {
  try {
    return [...readBundle(app).keys()].filter((name) => name !== BUNDLE_ENTRY);
  } catch {
    // There is no bundle, or a broken one that nothing can be running.
    return [];
  }
}

/** Writes the files, and clears away the parts that went out of use long enough ago. */
export function writeProgram(home: string, files: ProgramFile[]): void {
  if (files.length === 0) return;
  const [app, now] = [appFolder(home), new Date(surroundings.now())];
  for (const name of partsInUse(app)) Deno.utimeSync(join(app, name), now, now);
  for (const file of files) {
    if ("copyOf" in file) copyExecutable(file.copyOf, file.path);
    else replaceFile(file.path, file.text, { mode: file.executable ? 0o755 : 0o644 });
  }
  const inUse = partsInUse(app);
  for (
    const { name } of listFolder(app).filter(({ name }) => /-\w+\.(?:js|txt)$/.test(name) && !inUse.includes(name))
  ) {
    if (Number(now) - Number(statIfExists(join(app, name))?.mtime) > GRACE_MS) removeIfExists(join(app, name));
  }
}

/** What mo has in `bin` that `program` has no use for. Without one, that is everything. */
export function unusedProgramPaths(home: string, program?: Program): string[] {
  const bin = join(home, "bin");
  const used = program ? [...layoutOf(home, program.kind).paths, ...program.files.map(({ path }) => path)] : [];
  const leftovers = listFolder(bin).filter(({ name }) => /^mo(?:-runtime)?(?:\.\w+)?\.\d+\.(?:old|tmp)$/.test(name))
    .map(({ name }) => join(bin, name));
  const known = new Set([...layoutOf(home, "binary").paths, ...layoutOf(home, "bundle").paths, ...leftovers]);
  return [...known].filter((path) => !used.includes(path) && exists(path));
}

/** Has cmd.exe delete a folder once the program in it has ended, which is moments away. Any wait would open a window. */
function removeLater(folder: string): void {
  const name = basename(folder);
  new Deno.Command(surroundings.env.get("ComSpec") ?? "cmd.exe", {
    args: [`/d /s /c "for /l %i in (1,1,50000) do (if exist ${name} (rmdir /s /q ${name}) else exit)"`],
    windowsRawArguments: true,
    cwd: dirname(folder),
    stdin: "null",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn().unref();
}

/** Removes each path, and gives those that would not go. What Windows holds in use is moved out and removed later. */
export function removeProgramPaths(paths: string[]): string[] {
  let waiting: string | undefined;
  const stuck = paths.filter((path) => {
    try {
      removeIfExists(path);
    } catch (error) {
      if (!isWindows) throw error;
      try {
        Deno.renameSync(path, join(waiting ??= makeTempFolder("mo-removed-"), basename(path)));
      } catch {
        return true;
      }
    }
    return false;
  });
  if (waiting) removeLater(waiting);
  return stuck;
}
