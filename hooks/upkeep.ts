import { startDetached } from "../lib/system/detach.ts";
import { statIfExists } from "../lib/system/files.ts";
import { join } from "../lib/system/path.ts";

const MIN_INTERVAL_MS = 60_000;

/** Hands slow work to a short-lived process of its own, at most once a minute. */
export function startUpkeep(home: string): void {
  const stamp = join(home, "upkeep.stamp");
  if (Math.abs(Date.now() - Number(statIfExists(stamp)?.mtime ?? 0)) < MIN_INTERVAL_MS) return;
  Deno.writeTextFileSync(stamp, new Date().toISOString());
  startDetached(home, ["memory", "upkeep"]);
}
