import type { Policy } from "../lib/projects/policy.ts";
import type { Damage } from "../lib/system/damage.ts";
import { makePrivateFolder, readTextIfExists, statIfExists } from "../lib/system/files.ts";
import { dirname, join } from "../lib/system/path.ts";
import type { HookEvent } from "./event.ts";

/** Whether the user has yet to hear of this damage. From now on they have, if they are there. */
function isNews({ scope, attended }: HookEvent, { path, line }: Damage): boolean {
  const mark = join(scope.home, "cache", "damage.txt");
  try {
    const state = `${path} ${line} ${Number(statIfExists(path)?.mtime)}`;
    if (readTextIfExists(mark) === state) return false;
    if (!attended) return true;
    makePrivateFolder(dirname(mark));
    Deno.writeTextFileSync(mark, state);
    return true;
  } catch {
    // Where that cannot be remembered, every prompt would say it.
    return false;
  }
}

/** Tells the user, once, that a damaged file has stopped recording. */
export async function damageNews(event: HookEvent, policy: Policy): Promise<string | undefined> {
  const damage = policy.damage ?? event.scope.project.damage;
  if (!damage) return undefined;
  event.debug(`nothing is recorded: line ${damage.line} of ${damage.path} cannot be read`);
  return isNews(event, damage) ? (await import("./damage_notice.ts")).damageNotice(event, damage) : undefined;
}
