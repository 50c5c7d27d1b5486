import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { download, install, installHostFiles, snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";

const invocation = (id) =>
  `- {id: ${id}, timestamp: '2026-03-0${id}', signature: Read → Edit, task_family: tidy, trivial: false}`;

const MEMORY = `next_id: 5
patterns:
- {id: 2, signature: Read → Edit, task_family: tidy, count: 3, first_seen: '2026-03-01', last_seen: '2026-03-04'}
invocations:
${[1, 3, 4].map(invocation).join("\n")}
`;

const WORKFLOW = `name: notes
description: Write release notes
triggers: [release notes]
composition:
  steps:
    - {id: write, kind: generate, prompt: Write them.}
`;

/** Lays the original out for both hosts, and gives its folder under Claude Code's. */
function installOriginal(box) {
  for (const host of [".claude", ".codex"]) {
    const files = {
      "SKILL.md": "After each reply, run scripts/orchestrator.py record.",
      "workflows/notes.yaml": WORKFLOW,
      "workflows/_TEMPLATE.yaml": WORKFLOW,
      "workflows/half-done.yaml": "name: [",
    };
    for (const [name, text] of Object.entries(files)) box.write(`../${host}/skills/meta-orchestrator/${name}`, text);
  }
  const root = box.path("../.claude/skills/meta-orchestrator");
  box.write(join(root, "scripts/pattern-memory.yaml"), MEMORY);
  const hook = { type: "command", command: `bash ${root}/hooks/claude-code-stop-reminder.sh` };
  box.write("../.claude/settings.json", JSON.stringify({ model: "opus", hooks: { Stop: [{ hooks: [hook] }] } }));
  box.write(
    "../.claude/CLAUDE.md",
    "Mine.\n\n<!-- >>> meta-orchestrator (managed block, do not edit) >>>\n@SKILL.md\n<!-- <<< meta-orchestrator <<<\n",
  );
  return root;
}

Deno.test("install replaces the original's hook and block, imports its data once, and deletes none", async () => {
  using box = new Sandbox();
  const root = installOriginal(box);
  const before = snapshot(root);
  const { stdout } = await install(box);
  assert.match(stdout, /half-done\.yaml is not imported/);
  assert.ok(stdout.includes(`filed under ${box.project}.`) && stdout.includes("mo memory import"), stdout);
  assert.doesNotMatch(box.read("../.claude/settings.json") + box.read("../.claude/CLAUDE.md"), /stop-reminder|@SKILL/);
  assert.match(box.read(join(root, "SKILL.md")), /Working with mo/);
  assert.ok(!existsSync(box.path("../.codex/skills/meta-orchestrator/SKILL.md")), "Codex must see the name once");
  assert.deepEqual((await box.json(["patterns", "--json"])).map(({ count, status }) => [count, status]), [[
    3,
    "ready",
  ]]);
  assert.equal((await box.json(["match", "--text", "write the release notes"])).matched, "notes");

  await box.mo(["remove", "notes"]);
  assert.match((await install(box, [], { cwd: box.root })).stdout, /Nothing was changed/);
  assert.equal((await box.mo(["uninstall"])).code, 0);
  assert.deepEqual(snapshot(root), before);
  assert.deepEqual(snapshot(box.path("../.codex/skills/meta-orchestrator"))["SKILL.md"], before["SKILL.md"]);
  assert.equal(box.read("../.claude/settings.json"), '{"model":"opus"}');
});

Deno.test("a memory file that cannot be parsed stops the install before anything is written", async () => {
  using box = new Sandbox();
  box.write(join(installOriginal(box), "scripts/pattern-memory.yaml"), "patterns: [\n");
  const before = snapshot(box.home);
  const { code, stderr } = await box.run([...download(box), "install"]);
  assert.equal(code, 1);
  assert.match(stderr, /pattern-memory\.yaml/);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("the original claude-brain skill and agent make way for ours, and come back", async () => {
  using box = new Sandbox();
  const paths = ["../.claude/skills/claude-brain/SKILL.md", "../.claude/agents/claude-brain.md"];
  for (const path of paths) box.write(path, "记录都在 ./Notes/auto 里。");
  const before = snapshot(box.path("../.claude"));
  assert.match((await installHostFiles(box, ["claude"])).notes, /claude-brain\.md\.before-mo/);
  for (const path of paths) assert.match(box.read(path), /^name: claude-brain$/m);
  assert.deepEqual((await installHostFiles(box, ["claude"])).actions, []);
  await box.mo(["uninstall"]);
  assert.deepEqual(snapshot(box.path("../.claude")), before);

  box.write(paths[1], "An agent of my own.");
  assert.match((await installHostFiles(box, ["claude"])).notes, /claude-brain\.md is left alone/);
  assert.match((await box.mo(["doctor"])).stdout, /warning Skills and agents: .*claude-brain\.md is not mo's/);
});
