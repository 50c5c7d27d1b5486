// What mo doctor checks in mo's own home.
import { bookWarnings } from "../../drafts/rules/wording.ts";
import { PROFILES } from "../../hosts/profiles.ts";
import { findTranscripts } from "../../hosts/transcript_files.ts";
import { hasStore, RebuildPendingError, storeUsage, transact } from "../../memory/mod.ts";
import { countUnrecorded } from "../../patterns/scan.ts";
import { assertReadable, ignoringEntries, readPolicy } from "../../projects/policy.ts";
import { loadRules } from "../../rules/load.ts";
import { exists } from "../../system/files.ts";
import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { LockTimeoutError } from "../../system/lock.ts";
import { logPath, readLog } from "../../system/log.ts";
import { isPaused } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import { surroundings } from "../../system/surroundings.ts";
import { plural } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import type { HostName } from "../../turns/turn.ts";
import { loadLibrary } from "../../workflow/library.ts";
import { hooksLacking } from "./approval.ts";

const STORE_WAIT_MS = 5000;
const RECENT_DAYS = 7;
const RECENT_MS = RECENT_DAYS * 86_400_000;

/** Opens the store as a hook would, which heals a damaged one. None is made where there is none. */
export async function checkStore({ home }: Scope): Promise<Finding> {
  if (!hasStore(home)) return ok("Memory", "nothing is recorded yet");
  try {
    await transact(home, () => Promise.resolve(), { deadline: performance.now() + STORE_WAIT_MS });
  } catch (error) {
    if (error instanceof RebuildPendingError) {
      return warning("Memory", "it has yet to be upgraded or rebuilt", "`mo memory repair` does that now.");
    }
    if (!(error instanceof LockTimeoutError)) throw error;
    return warning("Memory", "another mo process is using it", "Check again when that one has finished.");
  }
  const { size, damaged } = storeUsage(home);
  if (damaged.length === 0) return ok("Memory", `${Math.ceil(size / 1024)} KB in ${home}`);
  const remedy = `If \`mo routines\` looks right, delete ${damaged.join(", ")}.`;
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

/** On a full disk a hook can store neither its turn nor a note of the failure, so this looks at the transcripts. */
export async function checkUnrecorded({ home, project }: Scope, hosts: HostName[]): Promise<Finding[]> {
  const policy = readPolicy(home);
  if (policy.damage || project.damage) return [];
  const since = Math.max(surroundings.now() - RECENT_MS, Date.parse(policy.firstUse ?? "") || 0);
  const folders = hosts.flatMap((host) => PROFILES[host].folders.transcripts()).filter(exists);
  const files = findTranscripts(folders).files.filter(({ modified }) => modified >= since);
  const count = await countUnrecorded(files, { ...policy, fallback: project, waitMs: STORE_WAIT_MS });
  if (count === 0) return [];
  const detail = `${
    plural(count, "request")
  } of recent conversations went unrecorded, as happens when the disk is full`;
  return [warning("Unrecorded turns", detail, "`mo scan` reads them.")];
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

export async function checkRules(scope: Scope): Promise<Finding> {
  const book = await loadRules(scope);
  const warnings = [
    ...bookWarnings(book, "en", { quotes: false }),
    ...book.rules.length > 0 ? await hooksLacking(scope) : [],
  ];
  if (warnings.length === 0) return ok("Rules", `${book.rules.length} in force`);
  const isBroken = book.files.some(({ faults }) => faults.length > 0);
  return (isBroken ? failed : warning)("Rules", warnings.join(" "), "`mo rules` lists what is in force.");
}

export function checkLog({ home }: Scope): Finding {
  const since = new Date(surroundings.now() - RECENT_MS).toISOString();
  const recent = readLog(home).filter(({ time }) => time >= since);
  const last = recent.at(-1);
  if (!last) return ok("Hook errors", `none in the last ${RECENT_DAYS} days`);
  return warning(
    "Hook errors",
    `${recent.length} in the last ${RECENT_DAYS} days, the latest at ${last.time}: ${oneLine(last.message, 400)}`,
    `All are in ${logPath(home)}; delete it to start afresh. MO_DEBUG=1 makes a hook explain itself.`,
  );
}
