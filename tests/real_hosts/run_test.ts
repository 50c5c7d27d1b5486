import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { modelCommand } from "../../lib/system/model_command.ts";
import { agentStep, shellStep } from "../run/scripted.ts";
import { install } from "../support/installed.ts";
import { router, step, yamlOf } from "../workflow/builders.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { parallel, shell, write } from "./support/script.ts";

const helper = (id) => agentStep(id, ["plan"], { agent_type: "general-purpose" });

/** A branch, a parallel pair, and a command that fails until the file `ready` exists. */
const RELEASE = yamlOf([
  router("size", [], { small: "quick", large: "plan" }),
  step("quick"),
  step("plan", [], { prompt: "Do plan for {{input}}" }),
  helper("left"),
  helper("right"),
  shellStep("check", "ls ready", ["left", "right"], { on_failure: "explain" }),
  step("report", ["check", "quick"]),
  step("explain"),
], { name: "release", triggers: ["ship the release"], stepped: true });

const FAILED = {
  ...{ size: "succeeded", quick: "skipped", plan: "succeeded", left: "succeeded", right: "succeeded" },
  ...{ check: "failed", report: "blocked", explain: "succeeded" },
};

const REQUEST = "ship the release, it's `urgent` $(now) 紧急";

async function installed(name, box, script) {
  box.write(".git/HEAD", "ref: refs/heads/main\n");
  const host = await startHost(name, box, script);
  await install(box, [`--target=${name}`]);
  await host.approveHooks();
  return host;
}

/** Answers the pair only once both have asked, which they do only if they run at once. */
function pair() {
  const [asked, both] = [new Set(), Promise.withResolvers()];
  return async (id) => {
    if (asked.add(id).size === 2) both.resolve();
    await both.promise;
    return `Finished ${id}\nResult: OK`;
  };
}

function spawnCall(name, section, id) {
  const [, type, model] = /_type "(.+?)"(?: and model "(.+?)")?/.exec(section);
  const [, task] = /<task>\n([^]*)\n<\/task>/.exec(section);
  if (name === "claude") {
    return {
      tool: "Agent",
      input: { description: id, subagent_type: type, model, prompt: task, run_in_background: false },
    };
  }
  return {
    tool: "spawn_agent",
    namespace: "collaboration",
    input: { task_name: id, agent_type: type, message: task, fork_turns: "none" },
  };
}

/** A model that knows nothing of the workflow and does only what mo prints. */
async function* follow(name, first, { stopAfter = Infinity } = {}) {
  const [, command] = /(?:what it prints|what is due): (.+)/.exec(
    first.messages.findLast(({ text }) => / step (?:start|next) /.test(text) && /what it prints|what is due/.test(text))
      .text,
  );
  let handout = (yield shell(command.replace("CHOICE", "large"))).lastToolResult;
  for (let rounds = 0; handout.includes("## Step") && rounds < stopAfter; rounds++) {
    const sections = [...handout.matchAll(/^## Step (\S+)\n([^]*?)(?=^## )/gm)];
    const [done, fail] = [/^\S+ step done \S+/m, /\S+ step fail \S+/].map((pattern) => pattern.exec(handout)[0]);
    const agents = sections.filter(([, , text]) => text.includes("<task>"));
    if (agents.length > 0) {
      let seen = yield { calls: agents.map(([, id, text]) => spawnCall(name, text, id)) };
      for (let waits = 0; !agents.every(([, id]) => seen.text.includes(`Finished ${id}`)); waits++) {
        if (waits === 3) yield "The agents never answered.";
        seen = yield { calls: [{ tool: "wait_agent", namespace: "collaboration", input: {} }] };
      }
    }
    const succeeded = [];
    for (const [, id, text] of sections) {
      const [, cmd] = /<command>\n(.*)/.exec(text) ?? [];
      if (cmd && /No such file/.test((yield shell(cmd)).lastToolResult)) break;
      succeeded.push(id);
    }
    const [, file] = /write it to (\S+)/.exec(handout);
    if (succeeded.length === 0) handout = (yield shell(`${fail} ${sections[0][1]}`)).lastToolResult;
    else {
      yield parallel(...succeeded.map((id) => write(file.replace("STEP", id), `Output of "${id}" \`好\`\n`)));
      handout = (yield shell(`${done} ${succeeded.join(" ")}${handout.includes("CHOICE") ? " --choice large" : ""}`))
        .lastToolResult;
    }
  }
  yield handout;
}

/** Codex sends a subagent its task in a field that it calls encrypted. */
function taskOf({ prompt, body }) {
  const message = body.input?.findLast(({ type }) => type === "agent_message");
  return message?.content.find((part) => part.encrypted_content)?.encrypted_content ?? prompt;
}

function follower(name, options = {}) {
  const finish = pair();
  let turn;
  return async (request) => {
    const [, agent] = /Do (left|right)\b/.exec(taskOf(request)) ?? [];
    if (agent) return finish(agent);
    turn ??= follow(name, request, options);
    return (await turn.next(request)).value;
  };
}

const deniedIn = ({ events }) => events.flatMap(({ permission_denials = [] }) => permission_denials);

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: a branch, a parallel pair and a failure run headless, and the run resumes`, async () => {
    using box = hostSandbox();
    const finish = pair();
    await using host = await installed(name, box, {
      "Do size": ["Hard to say."],
      "none of the choices": "Choice: large",
      "Do left": [write("left.txt", "edited\n"), () => finish("left")],
      "Do right": () => finish("right"),
      "Do explain": "The check failed.",
      "Do report": "Shipped.",
      "Do plan": "The plan.",
    });
    const run = await box.json(["run", box.write("release.yaml", RELEASE), REQUEST, "--json"]);
    assert.deepEqual([run.steps, run.status, run.output], [FAILED, "failed", "The check failed."], JSON.stringify(run));
    assert.deepEqual([box.read("left.txt"), run.tokens > 0, run.cost_usd > 0], ["edited\n", true, name === "claude"]);
    assert.ok(host.requests.some(({ prompt }) => prompt.includes(`Do plan for ${REQUEST}`)));

    box.write("ready", "");
    const before = host.requests.length;
    assert.equal((await box.json(["run", "--resume", run.run, "--json"])).output, "Shipped.");
    assert.deepEqual([host.requests.length - before, await box.json(["patterns", "--all", "--json"])], [1, []]);
  });

  Deno.test(`${name}: a refused write fails its step, and the --allow that it names lets it through`, async () => {
    using box = hostSandbox();
    const outside = box.write(join(box.home, "elsewhere", "keep"), "").replace("keep", "note.txt");
    await using _host = await startHost(name, box, { "Do a": [write(outside, "hello\n"), "Result: OK"] });
    const run = await box.json(["run", box.write("a.yaml", yamlOf([agentStep("a")])), "--json"]);
    const [, rule] = /--allow '(.+?)'/.exec(run.errors.a);
    assert.equal((await box.json(["run", "--resume", run.run, "--json", "--allow", rule])).status, "succeeded");
    assert.equal(box.read(outside), "hello\n");
  });

  Deno.test(`${name}: the same workflow runs in a conversation with no approval, and the turn is matched`, async () => {
    using box = hostSandbox();
    box.write(join(box.moHome, "workflows", "release.yaml"), RELEASE);
    await using host = await installed(name, box, follower(name));
    const outcome = await host.ask(REQUEST);
    assert.match(outcome.text, /It has failed/);
    assert.deepEqual([deniedIn(outcome), outcome.systemMessages], [[], ["mo: this matches the workflow release"]]);
    const run = await box.json(["runs", "last", "--json"]);
    assert.deepEqual([run.steps, run.host, run.task, run.output], [FAILED, name, REQUEST, 'Output of "explain" `好`']);
    assert.ok(host.requests.some((request) => /Do left[^]*Output of "plan" `好`/.test(taskOf(request))));
    assert.match((await box.mo(["memory", "export"])).stdout, /uncounted:[^]*matched: release/);
    assert.deepEqual(await box.json(["patterns", "--all", "--json"]), []);
  });

  Deno.test(`${name}: a turn that ends early is told to the user, and the next prompt brings the run back`, async () => {
    using box = hostSandbox();
    box.write(join(box.moHome, "workflows", "release.yaml"), RELEASE);
    const cwd = box.write("app/ready", "").replace(/.ready$/, "");
    await using host = await installed(name, box, follower(name, { stopAfter: 0 }));
    const first = await host.ask(REQUEST, { cwd });
    assert.match(first.systemMessages.at(-1), /"release" has steps left \(plan, /);
    // From a subfolder, Codex's sandbox cannot write at the root.
    assert.equal(existsSync(join(cwd, ".mo", "runs")), name === "codex");
    host.script = follower(name);
    const second = await host.ask("pick it up where you stopped and finish every remaining step", {
      cwd,
      resume: first.session,
    });
    assert.match(second.text, /It has succeeded/);
    assert.deepEqual([deniedIn(second), second.systemMessages], [[], []]);
    assert.deepEqual(await box.json(["patterns", "--all", "--json"]), []);
  });

  Deno.test(`${name}: a workflow that mo learned runs headless and in a conversation`, async () => {
    using box = hostSandbox();
    box.write("Makefile", "test:\n\t@echo tested >> tests.log\n");
    await using host = await installed(name, box, {});
    const ask = (prompt) =>
      host.ask(prompt, name === "claude" ? { args: ["--allowedTools", "Write,Bash(make test)"] } : {});
    for (const [i, topic] of ["login", "search", "export"].entries()) {
      host.script = {
        "": [
          shell("cat Makefile"),
          write(`changes/${i}.md`, `${topic}\n`),
          shell("make test"),
          "Added the entry, and the tests pass.",
        ],
      };
      await ask(`add a changelog entry for the ${topic} feature`);
    }
    const { workflow_path: path } = await box.json(["propose", "--pattern-id", "1", "--yes"]);

    host.script = { "": "Done.\nResult: OK" };
    assert.equal((await box.json(["run", path, "add a changelog entry for billing", "--json"])).status, "succeeded");
    host.script = { "": [({ text }) => shell(/: Run: `(.+?)`/.exec(text)[1]), "Added."] };
    assert.equal((await ask("add a changelog entry for the billing feature")).text, "Added.");
    assert.equal(box.read("tests.log"), "tested\n".repeat(5));
    assert.deepEqual((await box.json(["patterns", "--all", "--json"])).map(({ status }) => status), ["crystallized"]);
  });
}

Deno.test("claude: a model reaches another project only by a line that the user is asked about", async () => {
  using box = hostSandbox();
  const other = join(box.root, "other");
  Deno.mkdirSync(other);
  const start = `step start code-review --project ${other}`;
  const lines = [start, `--approved ${start}`].map((line) => `${modelCommand(box.moHome)} ${line}`);
  await using host = await installed("claude", box, { "go elsewhere": [...lines.map((line) => shell(line)), "Done."] });
  const { events } = await host.ask("go elsewhere");
  assert.match(host.requests[1].lastToolResult, /without the user's approval/);
  const denials = events.findLast(({ type }) => type === "result").permission_denials;
  assert.deepEqual(denials.map(({ tool_input }) => tool_input.command), [lines[1]]);
  assert.ok(!existsSync(join(other, ".mo")));
});
