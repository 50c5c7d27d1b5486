// Folders in permission rules, which users give in Claude Code's notation for either host.
import { dirname, isAbsolute, isWindows, join, resolve } from "../system/path.ts";

/** The rule that lets a model read or edit everything in an absolute folder. */
export function folderRule(tool: "Read" | "Edit", folder: string): string {
  const posix = folder.replace(
    /^([A-Za-z]):(.*)/,
    (_, drive, rest) => `/${drive.toLowerCase()}${rest.replaceAll("\\", "/")}`,
  );
  return `${tool}(/${posix.replace(/\/$/, "")}/**)`;
}

/** The folder that an `Edit` or `Write` rule opens: the one that holds everything its pattern can match. */
export function editedFolder(rule: string, cwd: string, home: string): string | undefined {
  const [, pattern] = /^(?:Edit|Write)\((.+)\)$/.exec(rule) ?? [];
  if (!pattern) return undefined;
  const fixed = pattern.replace(/[^/]*\*.*/, "");
  const folder = fixed === pattern && !pattern.endsWith("/") ? dirname : (path: string): string => path;
  if (fixed.startsWith("~/")) return folder(join(home, fixed.slice(2)));
  if (!fixed.startsWith("//")) return folder(resolve(fixed.replace(/^\//, ""), cwd));
  const path = isWindows ? fixed.replace(/^\/\/([A-Za-z])\//, "$1:/") : fixed.slice(1);
  return isAbsolute(path) ? folder(join(path)) : undefined;
}
