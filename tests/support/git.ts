// Real git, in a sandbox's environment.
import assert from "node:assert/strict";
import type { Sandbox } from "./sandbox.ts";

/** A sandbox's PATH on Windows has only the system's own programs. */
export const hasGit = Deno.build.os !== "windows";

export async function git(box: Sandbox, cwd: string, ...args: string[]) {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const { code, stdout, stderr } = await box.run(["git", ...author, ...args], { cwd });
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

/** Makes a repository with one commit, and gives its folder. */
export async function makeRepository(box: Sandbox, folder: string, origin?: string) {
  await git(box, box.home, "init", folder);
  await git(box, folder, "commit", "--allow-empty", "-m", crypto.randomUUID());
  if (origin) await git(box, folder, "remote", "add", "origin", origin);
  return folder;
}

/** A real clone of a repository made for the purpose, which then has `origin` for its URL. */
export async function makeClone(box: Sandbox, folder: string, origin: string) {
  const source = await makeRepository(box, Deno.makeTempDirSync({ dir: box.root }));
  await git(box, box.home, "clone", source, folder);
  await git(box, folder, "remote", "set-url", "origin", origin);
  return folder;
}
