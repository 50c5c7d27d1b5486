// Folders in permission rules, which users give in Claude Code's notation for either host.
import { isWindows, join, resolve } from "../../system/path.ts";

/** The rule that lets a model read or edit everything in an absolute folder. */
export function folderRule(tool: "Read" | "Edit", folder: string): string {
  const posix = folder.replace(
    /^([A-Za-z]):(.*)/,
    (_, drive, rest) => `/${drive.toLowerCase()}${rest.replaceAll("\\", "/")}`,
  );
  return `${tool}(/${posix.replace(/\/$/, "")}/**)`;
}

/** The folder that an `Edit` or `Write` rule opens whole. Undefined for a rule that is any narrower. */
export function editedFolder(rule: string, cwd: string, home: string): string | undefined {
  const [, folder] = /^(?:Edit|Write)\(([^*]+\/)\*\*\)$/.exec(rule) ?? [];
  if (!folder) return undefined;
  if (folder.startsWith("~/")) return join(home, folder.slice(2));
  if (!folder.startsWith("//")) return resolve(folder.replace(/^\//, ""), cwd);
  return join(isWindows ? folder.replace(/^\/\/([A-Za-z])\//, "$1:/") : folder.slice(1));
}
