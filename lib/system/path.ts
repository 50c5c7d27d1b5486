// Path arithmetic of our own, because importing `node:path` would cost a hook a quarter of its start-up time.
import { surroundings } from "./surroundings.ts";

export const isWindows: boolean = Deno.build.os === "windows";

const SEPARATOR = isWindows ? "\\" : "/";
const SEPARATORS = isWindows ? /[\\/]+/ : /\/+/;
const ROOT = isWindows ? /^(?:[A-Za-z]:[\\/]|[\\/]{2}[^\\/]+[\\/][^\\/]+[\\/]?|[\\/])/ : /^\//;

export function isAbsolute(path: string): boolean {
  return ROOT.test(path);
}

function split(path: string): { root: string; names: string[] } {
  const root = ROOT.exec(path)?.[0] ?? "";
  const names: string[] = [];
  for (const name of path.slice(root.length).split(SEPARATORS)) {
    if (name === "" || name === ".") continue;
    if (name !== "..") names.push(name);
    else if (names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (!root) names.push(name);
  }
  return { root: root && isWindows ? root.replaceAll("/", "\\").replace(/\\?$/, "\\") : root, names };
}

/** Joins the parts with this system's separator, and folds `.` and `..`. */
export function join(...parts: string[]): string {
  const [first = "", ...rest] = parts.filter(Boolean);
  const { root, names } = split(rest.length ? first.replace(/[\\/]$/, "") + SEPARATOR + rest.join(SEPARATOR) : first);
  return root + names.join(SEPARATOR) || ".";
}

/** The absolute form of `path`, taken from `base` or else the working directory. */
export function resolve(path: string, base?: string): string {
  return isAbsolute(path) ? join(path) : join(base ?? surroundings.cwd(), path);
}

/** The parent folder. A root is its own parent. */
export function dirname(path: string): string {
  const { root, names } = split(path);
  return root + names.slice(0, -1).join(SEPARATOR) || ".";
}

export function basename(path: string): string {
  return split(path).names.at(-1) ?? "";
}

/** `path` below `folder`, with forward slashes: empty for the folder itself, undefined if it lies outside. */
export function relativeInside(folder: string, path: string): string | undefined {
  const outer = split(folder);
  const inner = split(path);
  const same = (a: string, b = ""): boolean => isWindows ? a.toLowerCase() === b.toLowerCase() : a === b;
  if (!same(outer.root, inner.root) || !outer.names.every((name, i) => same(name, inner.names[i]))) return undefined;
  return inner.names.slice(outer.names.length).join("/");
}
