// Ending a child with everything that it started. A child leads a session of its own (see process.ts), so even its
// orphans can be told. Only a daemon that has left both its parent and that session is out of reach.
import { listFolder } from "./files.ts";
import { isWindows, join } from "./path.ts";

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
  const taskkill = join(Deno.env.get("SystemRoot") ?? "C:\\Windows", "System32", "taskkill.exe");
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

/**
 * Ends the child's process group if this process dies first, even by SIGKILL, so that no paid work goes on unseen.
 * Call the result once the child has ended. On Windows the runtime's job object does the same.
 */
export function tieToThisProcess(root: number): () => Promise<void> {
  if (isWindows) return () => Promise.resolve();
  const guard = new Deno.Command("/bin/sh", {
    args: ["-c", 'read -r _ || kill -s TERM -- "-$1" || kill -s TERM "$1"', "sh", String(root)],
    clearEnv: true,
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  return async () => {
    await new Blob(["\n"]).stream().pipeTo(guard.stdin).catch(() => {});
    await guard.status;
  };
}
