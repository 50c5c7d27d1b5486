// The whole story after a real install, with `mo` off PATH and a space and Chinese in the profile's path.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { modelCommand } from "../../lib/system/model_command.ts";
import { install, installed } from "../support/installed.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { parallel, read, shell, write } from "./support/script.ts";

const REQUESTS = ["1.2", "1.3", "1.4"].map((version) =>
  `Update the changelog entry for release ${version}. Never use emoji.`
);

function profile() {
  const box = hostSandbox({ homeName: "张 三" });
  box.write("history.txt", "what changed\n");
  return box;
}

/** Installs, and leaves the hooks neither the download nor a cache from outside. */
async function installAlone(box, target) {
  await install(box, [`--target=${target}`]);
  if (existsSync(join(box.root, "download"))) Deno.removeSync(join(box.root, "download"), { recursive: true });
  delete box.env.DENO_DIR;
}

const doctor = async (box) => JSON.parse((await installed(box, ["doctor", "--json"])).stdout);
const troubles = ({ checks }) => checks.filter(({ status }) => status !== "ok").map(({ detail }) => detail).join("\n");

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: after an install, a routine is learned, accepted and offered`, async () => {
    using box = profile();
    const note = ({ prompt }) => write(`notes-${/\d\.\d/.exec(prompt)[0]}.md`, "An entry\n");
    await using host = await startHost(name, box, { "changelog": [read("history.txt"), note, "The entry is added."] });
    await installAlone(box, name);
    await host.approveHooks();
    assert.equal(troubles(await doctor(box)), "");

    const options = name === "claude" ? { args: ["--allowedTools", "Write"] } : {};
    const outcomes = [];
    for (const request of REQUESTS) outcomes.push(await host.ask(request, options));
    assert.deepEqual(outcomes.map(({ systemMessages }) => /mo yes/.test(systemMessages.join())), [false, false, true]);
    assert.match(host.requests[0].text, /Only the user accepts[^]*/);
    assert.match(host.requests[0].text, /meta-orchestrator(?:: How to work with mo|.*SKILL\.md)/);

    const accepted = await host.ask("mo yes 1", { resume: outcomes[2].session });
    const [, workflow] = /saved the workflow (\S+)/.exec(accepted.systemMessages.join()) ?? [];
    assert.ok(workflow, accepted.systemMessages.join());

    const { systemMessages } = await host.ask("Please update the changelog entry for release 2.0", options);
    assert.ok(systemMessages.join().includes(workflow));
    assert.ok(host.requests.at(-1).text.includes(`<mo workflow="${workflow}" source="own">`));
  });

  Deno.test(`${name}: the model may read the library unasked, but not accept a workflow`, async () => {
    using box = profile();
    const mo = (rest) => () => shell(`${modelCommand(box.moHome)} ${rest}`);
    const script = { "list": [mo("list")], "accept": [mo("propose --pattern-id 1 --yes")] };
    await using host = await startHost(name, box, script);
    await installAlone(box, name);
    await installed(box, ["record", "--signature", "Read → Edit", "--family", "tidy"]);
    const options = name === "claude" ? { args: ["--permission-mode", "default"] } : {};
    await host.ask("list them", options);
    assert.match(host.requests.at(-1).lastToolResult, /bug-fix-workflow/);
    assert.doesNotMatch(host.requests.at(-1).lastToolResult, /error|warning|cache/i);
    await host.ask("accept it", options);
    assert.ok(!existsSync(box.path(".mo/workflows")), host.requests.at(-1).lastToolResult);
  });
}

Deno.test("eight records at once through the installed program all count", async () => {
  using box = profile();
  await installAlone(box, "claude");
  const record = () => installed(box, ["record", "--signature", "Read → Edit", "--family", "整理"]);
  const results = await Promise.all(Array.from({ length: 8 }, record));
  assert.deepEqual(results.map(({ stdout }) => JSON.parse(stdout).count).sort(), [1, 2, 3, 4, 5, 6, 7, 8]);
});

for (const client of ["codex", "codex-old"]) {
  Deno.test(`${client}: doctor follows the approval, which outlasts a reinstall`, async () => {
    using box = profile();
    await using host = await startHost(client, box);
    await installAlone(box, "codex");
    assert.match(troubles(await doctor(box)), /^the hooks have not been approved/);
    await host.approveHooks();

    const hooks = JSON.parse(box.read("../.codex/hooks.json"));
    box.write("../.codex/hooks.json", JSON.stringify({ ...hooks, description: "mine" }));
    await installAlone(box, "codex");
    assert.equal(troubles(await doctor(box)), "");

    box.write("../.codex/config.toml", box.read("../.codex/config.toml").replace("[features]", "$&\nhooks = false"));
    assert.match(troubles(await doctor(box)), /^Codex does not load mo's hooks/);
  });
}

Deno.test("claude: the model may write in this project's run folders, and in no other's", async () => {
  using box = profile();
  await box.run(["git", "init"]);
  box.write("api/index.ts", "");
  const folders = ["project", "project/api", "other"];
  const files = (name) =>
    folders.flatMap((folder) => [".mo/runs", "Notes/auto"].map((runs) => join(box.home, folder, runs, name)));
  const secret = box.write("../other/.mo/runs/result.txt", "the other project's result");
  const script = ({ prompt, step }) =>
    step === 0 ? parallel(read(secret), ...files(prompt.trim()).map((path) => write(path, "text"))) : undefined;
  await using host = await startHost("claude", box, script);
  await installAlone(box, "claude");
  for (const [name, start] of [["root.md", 0], ["subfolder.md", 1]]) {
    await host.ask(name, { cwd: join(box.home, folders[start]), args: ["--permission-mode", "default"] });
    assert.deepEqual(files(name).filter(existsSync), files(name).slice(2 * start, 2 * start + 2));
    assert.doesNotMatch(host.requests.at(-1).lastToolResult, /the other project's result/);
  }
});

Deno.test("claude: a stepped run hands its answer over unasked, from the root and from a subfolder", async () => {
  using box = profile();
  await box.run(["git", "init"]);
  box.write("api/index.ts", "");
  const steps = [{ id: "greet", kind: "generate", prompt: "Write a greeting" }];
  const workflow = { name: "greet", description: "Greet", triggers: ["greet them"], composition: { steps } };
  box.write("../.mo/workflows/greet.yaml", JSON.stringify(workflow));
  const mo = (rest) => shell(`${modelCommand(box.moHome)} ${rest}`);
  let [cwd, run] = ["", ""];
  const answer = ({ lastToolResult: handout }) => {
    [run] = /\d{8}-\d{6}-\w{4}/.exec(handout);
    const [file] = /\.mo\/runs\/\S*\.md/.exec(handout);
    return write(join(cwd, file.replace("STEP", "greet")), "Hello there");
  };
  const script = { "go": [() => mo("step start greet hello"), answer, () => mo(`step done ${run} greet`)] };
  await using host = await startHost("claude", box, script);
  await installAlone(box, "claude");
  for (cwd of [box.project, box.path("api")]) {
    const { events } = await host.ask("go", { cwd, args: ["--permission-mode", "default"] });
    assert.deepEqual(events.findLast(({ type }) => type === "result").permission_denials, []);
    assert.match((await installed(box, ["runs", run])).stdout, /succeeded[^]*Hello there/);
  }
});

Deno.test("claude: doctor warns exactly when an invalid value makes the client drop the settings", async () => {
  using box = profile();
  await using host = await startHost("claude", box);
  await installAlone(box, "claude");
  const sound = JSON.parse(box.read("../.claude/settings.json"));
  for (
    const [values, culprit] of [
      [{ cleanupPeriodDays: "30" }, "cleanupPeriodDays"],
      [{ permissions: { defaultMode: "never" } }, "permissions.defaultMode"],
      [{ unknownKey: 1, effortLevel: "most" }, undefined],
    ]
  ) {
    const permissions = { ...sound.permissions, ...values.permissions };
    box.write("../.claude/settings.json", JSON.stringify({ ...sound, ...values, permissions }));
    const { systemMessages } = await host.ask("fix the bug");
    const calls = host.requests.length;
    const found = troubles(await doctor(box));
    assert.equal(/^it loads none of .* so no hook runs: ([\w.]+):/.exec(found)?.[1], culprit, found);
    assert.deepEqual([systemMessages.length > 0, host.requests.length], [!culprit, calls]);
  }
});

for (const client of ["codex", "codex-old"]) {
  Deno.test(`${client}: a later hook of the user's still runs after an uninstall`, async () => {
    using box = profile();
    await using host = await startHost(client, box);
    await installAlone(box, "codex");
    const { hooks } = JSON.parse(box.read("../.codex/hooks.json"));
    hooks.Stop.push({ hooks: [{ type: "command", command: "touch stopped" }] });
    box.write("../.codex/hooks.json", JSON.stringify({ hooks }));
    await host.approveHooks();
    assert.match((await installed(box, ["uninstall"])).stdout, /your later hooks stay approved/);
    await host.ask("hello", { args: [] });
    assert.ok(existsSync(box.path("stopped")));
    assert.doesNotMatch(box.read("../.codex/hooks.json"), /--host/);
  });
}
