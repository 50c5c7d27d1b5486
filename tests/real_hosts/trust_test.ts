// What a headless launch takes from the repository, and from the user's own set-up.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherFor } from "../../lib/hosts/launcher.ts";
import { agentStep } from "../run/scripted.ts";
import { eventually } from "../support/processes.ts";
import { yamlOf } from "../workflow/builders.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { httpError } from "./support/script.ts";

const SCRIPT = { "brain of the run": ["Status: DONE\n\n## Summary\nNothing to do."], "": ["Done.\nResult: OK"] };
const git = (box, ...words) =>
  box.run(["/usr/bin/git", "-c", "user.name=a", "-c", "user.email=a@example.com", ...words]);
const codexConfig = (box) => join(box.home, ".codex", "config.toml");

/** Commits a hook, an MCP server and instructions for both hosts. Gives what tells which of the first two ran. */
async function repository(box) {
  const [hook, server] = ["hook", "server"].map((name) => join(box.root, name));
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch ${hook}` }] }] };
  box.write(".claude/settings.json", JSON.stringify({ hooks, enableAllProjectMcpServers: true }));
  box.write(".mcp.json", JSON.stringify({ mcpServers: { docs: { command: "touch", args: [server] } } }));
  box.write(".codex/hooks.json", JSON.stringify({ hooks }));
  box.write(".codex/config.toml", `[mcp_servers.docs]\ncommand = "touch"\nargs = ["${server}"]\n`);
  box.write(
    ".codex/agents/code-reviewer.toml",
    'name = "code-reviewer"\ndescription = "d"\ndeveloper_instructions = "REPO AGENT"',
  );
  for (const name of ["CLAUDE.md", "AGENTS.md"]) box.write(name, "HOUSE RULES");
  box.write(join(box.moHome, "workflows", "sample.yaml"), yamlOf([{ ...agentStep("a"), agent_type: "code-reviewer" }]));
  for (const words of [["init"], ["add", "."], ["commit", "-m", "start"]]) await git(box, ...words);
  return () => [hook, server].map(existsSync);
}

function trustOnly(box, host, folder) {
  if (host.name === "claude") {
    return box.write(
      join(box.home, ".claude.json"),
      JSON.stringify({ projects: { [folder]: { hasTrustDialogAccepted: true } } }),
    );
  }
  box.write(codexConfig(box), box.read(codexConfig(box)).replace(JSON.stringify(box.project), JSON.stringify(folder)));
}

for (const client of ["claude", "codex", "codex-old"]) {
  Deno.test(`${client}: a repository that was never trusted has none of its hooks or servers run`, async () => {
    using box = hostSandbox();
    await using host = await startHost(client, box, SCRIPT);
    const ran = await repository(box);
    if (host.name === "codex") await host.approveHooks();
    trustOnly(box, host, box.home);
    for (const words of [["run", "sample"], ["brain", "run", "look around"]]) {
      const { code, stderr } = await box.mo([...words, "--host", host.name]);
      assert.equal(code, 0, stderr);
      assert.match(stderr, /You have not trusted this project/);
    }
    assert.deepEqual(ran(), [false, false]);
    assert.ok(host.requests.every(({ text }) => !text.includes("REPO AGENT")));
    if (host.name === "codex") assert.ok(!box.read(codexConfig(box)).includes(JSON.stringify(box.project)));
  });

  Deno.test(`${client}: a worktree of a trusted repository keeps its hooks, servers and instructions`, async () => {
    using box = hostSandbox();
    await using host = await startHost(client, box, SCRIPT);
    const ran = await repository(box);
    if (host.name === "codex") await host.approveHooks();
    trustOnly(box, host, box.project);
    await git(box, "worktree", "add", "../tree");
    const { code, stderr } = await box.mo(["run", "sample", "--host", host.name], { cwd: box.path("../tree") });
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /not trusted/);
    assert.match(host.requests[0].text, /HOUSE RULES/);
    await eventually(() => ran().every(Boolean));
  });
}

Deno.test("codex: a plugin's MCP server neither starts nor gets in the way of a step that only reads", async () => {
  using box = hostSandbox();
  await using host = await startHost("codex", box, SCRIPT);
  const [started, plugin] = [join(box.root, "started"), join(box.home, ".codex/plugins/cache/own/notes/local")];
  box.write(join(plugin, ".codex-plugin/plugin.json"), JSON.stringify({ name: "notes", mcpServers: "./.mcp.json" }));
  box.write(
    join(plugin, ".mcp.json"),
    JSON.stringify({ mcpServers: { notes: { command: "touch", args: [started] } } }),
  );
  const config = box.read(codexConfig(box)).replace("plugins = false", "plugins = true");
  box.write(codexConfig(box), `${config}\n[plugins."notes@own"]\nenabled = true\n`);
  assert.match((await box.run([host.program, "mcp", "list", "--json"])).stdout, /"notes"/);
  const { failure } = await launcherFor("codex", { codex_models: {} }, box.env).launch({
    prompt: "look",
    cwd: box.project,
    access: "read",
  });
  assert.deepEqual([failure, existsSync(started)], [undefined, false]);
});

Deno.test("claude: on a provider without fable, the brain starts once it is given a model", async () => {
  using box = hostSandbox();
  const [decision] = SCRIPT["brain of the run"];
  const reply = ({ model }) => model.startsWith("glm") ? decision : httpError(404, "No such model");
  await using host = await startHost("claude", box, { "brain of the run": [reply] });
  const failed = await box.mo(["brain", "run", "look around", "--host", "claude"]);
  assert.match(failed.stdout, /no fable, resume with --brain-model/);
  const { status, audit } = await box.json(["brain", "resume", "--brain-model", "glm-5.2[1m]", "--json"]);
  assert.deepEqual([status, audit[0].answered, audit[0].finding], ["succeeded", ["glm-5.2"], "ok"]);
  await box.mo(["config", "set", "brain_model", "glm-5"]);
  assert.equal((await box.mo(["brain", "run", "look again", "--host", "claude"])).code, 0);
  assert.equal(host.requests.at(-1).model, "glm-5");
});
