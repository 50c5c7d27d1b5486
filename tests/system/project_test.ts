import assert from "node:assert/strict";
import { join } from "node:path";
import { committing, everythingIn, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

function repository(box, name, origin) {
  box.write(
    join(box.home, name, ".git", "config"),
    origin ? `[core]\n[remote "fork"]\nurl = x\n[remote "origin"]\r\n\turl = ${origin}\r\n` : "[core]\n",
  );
  return join(box.home, name);
}

Deno.test("pitfall: worktrees, clones and subfolders are one project; two repositories of one name are two", async () => {
  using box = new Sandbox();
  const main = repository(box, "a/app");
  const worktree = join(box.home, "tree");
  box.write(join(worktree, ".git"), "gitdir: ../a/app/.git/worktrees/tree\n");
  box.write(join(main, ".git", "worktrees", "tree", "commondir"), "../..\n");
  const subfolder = join(box.write(join(worktree, "src", "a.ts"), ""), "..");
  const clones = [
    repository(box, "b/app", "git@example.com:b/app.git"),
    repository(box, "copy", "https://me:s3cret@example.com/b/app"),
  ];
  for (const cwd of [main, worktree, subfolder, ...clones]) await committing(box, 1, { cwd }).stop();
  assert.deepEqual([await standing(box, "--project", main), await standing(box, "--project", clones[0])], [
    ["ready 3"],
    ["growing 2"],
  ]);
  assert.doesNotMatch(everythingIn(box.moHome), /s3cret/);
  const { workflow_path } = await box.json(["propose", "--pattern-id", "1", "--yes"], { cwd: subfolder });
  assert.equal(workflow_path, join(worktree, ".mo", "workflows", "commit-push.yaml"));
});

Deno.test("pitfall: a project's identity never comes from the host's mangled folder name", async () => {
  using box = new Sandbox({ homeName: "Иван" });
  const folders = ["проект", "задача"].map((name) => join(box.write(join(box.home, name, "a"), ""), ".."));
  for (const [i, cwd] of folders.entries()) committing(box, i + 1, { cwd });
  await box.mo(["scan"]);
  assert.deepEqual(await Promise.all(folders.map((folder) => standing(box, "--project", folder))), [["growing 1"], [
    "growing 2",
  ]]);
});

Deno.test("a turn stays with its project when the model has changed to a folder outside it", async () => {
  using box = new Sandbox();
  await committing(box, 1).stop({ cwd: box.root }, { env: { CLAUDE_PROJECT_DIR: box.project } });
  assert.deepEqual(await standing(box), ["growing 1"]);
});

Deno.test("worktrees that are gone count with a sibling that remains, or with each other", async () => {
  using box = new Sandbox();
  const remaining = repository(box, "workspaces/app/oslo", "git@example.com:a/app.git");
  const gone = ["workspaces/app/lima", "workspaces/app/rome/src", "old/.worktrees/1", "old/.worktrees/2", "old"];
  for (const folder of gone) committing(box, 1, { cwd: join(box.home, folder) });
  assert.match((await box.mo(["scan"])).stdout, /gone[^]*mo scan --from \S+old +# 1 routine\n/);
  assert.deepEqual(await standing(box, "--project", remaining), ["growing 2"]);
  await box.mo(["scan", "--from", join(box.home, "old")]);
  assert.deepEqual(await standing(box), ["ready 3"]);
});
