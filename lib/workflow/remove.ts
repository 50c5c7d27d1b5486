import { makePrivateFolder } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import type { Source } from "./folders.ts";
import { setTrusted } from "./trust.ts";

/** Takes a project's or user's file out of the library. Gives the path of the copy kept in mo's home, if any. */
export function removeWorkflow(scope: Scope, { path, source }: { path: string; source: Source }): string | undefined {
  let copy: string | undefined;
  // Removing a link loses nothing.
  if (Deno.lstatSync(path).isFile) {
    makePrivateFolder(join(scope.home, "removed"));
    copy = join(scope.home, "removed", `${new Date().toISOString().replace(/[:.]/g, "-")}-${basename(path)}`);
    Deno.copyFileSync(path, copy);
  }
  if (source === "project") setTrusted(scope, [basename(path)], false);
  Deno.removeSync(path);
  return copy;
}
