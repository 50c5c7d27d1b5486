import { UserError } from "./errors.ts";
import { exists } from "./files.ts";
import { basename, dirname, isWindows, join, resolve } from "./path.ts";
import { surroundings } from "./surroundings.ts";

/** The installer's record, directly under mo's home. It is also how an installed copy finds that home. */
export const INSTALL_RECORD = "install.json";

/** Set in the environment of every host process that mo launches, so that mo's hooks ignore it. */
export const CHILD_VARIABLE = "MO_CHILD";

export function userHome(): string {
  const home = (isWindows && surroundings.env.get("USERPROFILE")) || surroundings.env.get("HOME");
  if (home) return resolve(home);
  throw new UserError("Cannot find your home folder", { remedy: `Set ${isWindows ? "USERPROFILE" : "HOME"}.` });
}

/** `$MO_HOME`, else the home that this copy is installed in, else `~/.mo`. A host may not pass the variable on. */
export function moHome(): string {
  const named = surroundings.env.get("MO_HOME");
  if (named) return resolve(named);
  const folder = dirname(Deno.execPath());
  if (basename(folder) === "bin" && exists(join(folder, "..", INSTALL_RECORD))) return dirname(folder);
  return join(userHome(), ".mo");
}

export function claudeHome(): string {
  return resolve(surroundings.env.get("CLAUDE_CONFIG_DIR") || join(userHome(), ".claude"));
}

export function codexHome(): string {
  return resolve(surroundings.env.get("CODEX_HOME") || join(userHome(), ".codex"));
}
