// Watching processes that a test started.
import assert from "node:assert/strict";

/** A zombie counts as ended, since in a container nothing may be there to collect it. */
export function isRunning(pid: number) {
  const windows = Deno.build.os === "windows";
  const [program, ...args] = windows ? ["tasklist", "/fo", "csv", "/nh"] : ["ps", "-o", "stat=", "-p", String(pid)];
  const listing = new TextDecoder().decode(new Deno.Command(program, { args }).outputSync().stdout);
  // Under Wine the listing is UTF-16.
  return windows ? listing.replaceAll("\0", "").includes(`.exe","${pid}"`) : /^\s*[^Z\s]/.test(listing);
}

/** Waits until `holds` gives something, and fails if a minute brings nothing. */
export async function eventually(holds: () => unknown) {
  for (const end = Date.now() + 60_000; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 25))) {
    if (await holds()) return;
  }
  assert.fail(`Never came true: ${holds}`);
}
