// Ending a child with everything that it started. A child leads a session of its own (see process.ts), so even its
// orphans can be told. Only a daemon that has left both its parent and that session is out of reach.
import { listFolder, makePrivateFolder, removeIfExists, statIfExists } from "./files.ts";
import { isWindows, join } from "./path.ts";
import { surroundings } from "./surroundings.ts";

const GRACE_MS = 3000;
const POLL_MS = 40;

interface Entry {
  pid: number;
  parent: number;
  group: number;
  session: number;
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function procEntries(name: string): Entry[] {
  try {
    const stat = Deno.readTextFileSync(`/proc/${name}/stat`);
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (state === "Z") return [];
    return [{ pid: Number(name), parent: Number(parent), group: Number(group), session: Number(session) }];
  } catch {
    return [];
  }
}

function livingProcesses(): Entry[] {
  if (Deno.build.os === "linux") {
    return listFolder("/proc").flatMap(({ name }) => /^\d+$/.test(name) ? procEntries(name) : []);
  }
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-A", "-o", "pid=,ppid=,pgid=,stat="] }).outputSync();
  return [...new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]/gm)].map((
    [, pid, parent, group],
  ) => ({ pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(group) }));
}

/** Adds to `family` whatever is a child of a member, or in a group or session that one leads. Gives the living. */
function gather(family: Set<number>): number[] {
  const all = livingProcesses();
  for (let before = 0; before !== family.size;) {
    before = family.size;
    for (const { pid, parent, group, session } of all) {
      if (family.has(parent) || family.has(group) || family.has(session)) family.add(pid);
    }
  }
  return all.map(({ pid }) => pid).filter((pid) => family.has(pid));
}

function signal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch {
    // It has just ended, or runs as another user.
  }
}

async function endWindowsTree(root: number): Promise<void> {
  const taskkill = join(surroundings.env.get("SystemRoot") ?? "C:\\Windows", "System32", "taskkill.exe");
  const { success } = await new Deno.Command(taskkill, { args: ["/pid", String(root), "/t", "/f"] }).output();
  if (!success) signal(root, "SIGKILL");
}

/** Asks the root to end with `request` and its descendants with SIGTERM, and kills what is left a moment later. */
export async function endTree(root: number, request: Deno.Signal = "SIGTERM"): Promise<void> {
  if (isWindows) return endWindowsTree(root);
  const family = new Set([root]);
  for (const pid of gather(family)) signal(pid, pid === root ? request : "SIGTERM");
  const patientUntil = Date.now() + GRACE_MS;
  while (Date.now() < patientUntil + GRACE_MS) {
    await sleep(POLL_MS);
    const left = gather(family);
    if (left.length === 0) return;
    if (Date.now() < patientUntil) continue;
    for (const pid of left) signal(pid, "SIGKILL");
  }
}

/** Reads a line if the child has ended. If the pipe just closes, it asks the child's group to end, and then kills it. */
const GUARD = `read -r _ && exit
kill -s TERM -- "-$1" || kill -s TERM "$1"
for _ in 1 2 3; do sleep 1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`;

/**
 * Ends the child's process group if this process dies first, even by SIGKILL, so that no paid work goes on unseen.
 * Meanwhile a file in `pidFolder` is named after it. Call the result once the child has ended. On Windows the
 * runtime's job object ends the child at once.
 */
export function tieToThisProcess(root: number, pidFolder?: string): () => Promise<void> {
  if (isWindows) return () => Promise.resolve();
  const guard = new Deno.Command("/bin/sh", {
    args: ["-c", GUARD, "sh", String(root)],
    clearEnv: true,
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  const pidFile = pidFolder && join(pidFolder, String(root));
  if (pidFile) {
    makePrivateFolder(pidFolder);
    removeIfExists(pidFile);
    Deno.writeTextFileSync(pidFile, "", { createNew: true });
  }
  return async () => {
    if (pidFile) removeIfExists(pidFile);
    await new Blob(["\n"]).stream().pipeTo(guard.stdin).catch(() => {});
    await guard.status;
  };
}

/**
 * Waits a moment for the children that a killed process left in its `pidFolder`, and gives what still runs of them.
 * It ends none itself, since anyone may have written the folder.
 */
export async function survivorsIn(pidFolder: string): Promise<number[]> {
  const names = isWindows ? [] : listFolder(pidFolder).map(({ name }) => name).filter((name) => /^\d+$/.test(name));
  if (names.length === 0) return [];
  // After a restart, the same numbers are other programs'.
  const bootedAt = Date.now() - Deno.osUptime() * 1000;
  const roots = names.filter((name) => Number(statIfExists(join(pidFolder, name))?.mtime) > bootedAt).map(Number);
  const leftOf = (): number[] =>
    livingProcesses().filter(({ session }) => roots.includes(session)).map(({ pid }) => pid);
  const patientUntil = Date.now() + 3 * GRACE_MS;
  let left = leftOf();
  for (; left.length > 0 && Date.now() < patientUntil; left = leftOf()) await sleep(5 * POLL_MS);
  if (left.length === 0) { for (const name of names) removeIfExists(join(pidFolder, name)); }
  return left;
}
