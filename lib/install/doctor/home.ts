// What mo doctor checks in mo's own home.
import { MemoryFiles, RebuildPendingError, transact } from "../../memory/mod.ts";
import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { LockTimeoutError } from "../../system/lock.ts";
import { logPath, readLog } from "../../system/log.ts";
import { isPaused } from "../../system/pauses.ts";
import { assertReadable, ignoringEntries, readPolicy } from "../../system/policy.ts";
import type { Scope } from "../../system/project.ts";
import { surroundings } from "../../system/surroundings.ts";
import { oneLine } from "../../text/printable.ts";
import { loadLibrary } from "../../workflow/library.ts";

const STORE_WAIT_MS = 5000;
const RECENT_DAYS = 7;

/** Opens the store as a hook would, which heals a damaged one. None is made where there is none. */
export async function checkStore({ home }: Scope): Promise<Finding> {
  const files = new MemoryFiles(home);
  if (files.size === 0) return ok("Memory", "nothing is recorded yet");
  try {
    await transact(home, () => Promise.resolve(), { deadline: performance.now() + STORE_WAIT_MS });
  } catch (error) {
    if (error instanceof RebuildPendingError) {
      return warning("Memory", "it has yet to be upgraded or rebuilt", "`mo memory repair` does that now.");
    }
    if (!(error instanceof LockTimeoutError)) throw error;
    return warning("Memory", "another mo process is using it", "Check again when that one has finished.");
  }
  const damaged = files.leftovers().filter((path) => path.includes(".damaged-"));
  if (damaged.length === 0) return ok("Memory", `${Math.ceil(files.size / 1024)} KB in ${home}`);
  const remedy = `If \`mo patterns\` looks right, delete ${damaged.join(", ")}.`;
  return warning("Memory", "it was damaged, and has been rebuilt", remedy);
}

export function checkRecording({ home, project }: Scope): Finding {
  const policy = readPolicy(home);
  assertReadable(project, policy);
  if (isPaused(policy.pauses)) return warning("Recording", "it is paused", "`mo pause --off` resumes it.");
  const [{ entry } = {}] = ignoringEntries(project, policy);
  if (entry === undefined) return ok("Recording", `on for ${project.name}`);
  return warning(
    "Recording",
    `${project.name} is ignored`,
    `\`mo config remove ignored_projects "${entry}"\` ends that.`,
  );
}

export function checkLibrary(scope: Scope): Finding {
  const { entries, broken } = loadLibrary(scope);
  const untrusted = entries.filter(({ trusted, changed }) => !trusted || changed);
  const paths = (files: { path: string }[]): string => oneLine(files.map(({ path }) => path).join(", "), 400);
  if (broken.length > 0) return failed("Library", `cannot use ${paths(broken)}`, "`mo validate` shows each fault.");
  if (untrusted.length > 0) {
    return warning(
      "Library",
      `not trusted, or changed since: ${paths(untrusted)}`,
      "`mo trust` shows and accepts them.",
    );
  }
  return ok("Library", `${entries.filter(({ enabled }) => enabled).length} workflows in force`);
}

export function checkLog({ home }: Scope): Finding {
  const since = new Date(surroundings.now() - RECENT_DAYS * 86_400_000).toISOString();
  const recent = readLog(home).filter(({ time }) => time >= since);
  const last = recent.at(-1);
  if (!last) return ok("Hook errors", `none in the last ${RECENT_DAYS} days`);
  return warning(
    "Hook errors",
    `${recent.length} in the last ${RECENT_DAYS} days, the latest at ${last.time}: ${oneLine(last.message, 400)}`,
    `All are in ${logPath(home)}; delete it to start afresh. MO_DEBUG=1 makes a hook explain itself.`,
  );
}
