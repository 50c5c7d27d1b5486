// What `mo brain` shows on a real terminal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { displayWidth } from "../../lib/text/columns.ts";
import { fakeHost } from "../support/fake_host.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { ask, done, folderOf, go, notes, REPORTS, script, task } from "./scripted.ts";

const test = (name, body) => slowTest(name, { ignore: !HAS_TMUX }, body);
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** Starts mo at 80 by 24. `pid` gives its process id. */
async function start(box, args, before = "") {
  const file = join(box.root, "pid");
  const program = ["sh", "-c", `echo $$ > '${file}'; ${before} exec "$@"`, "sh", ...MO];
  const terminal = await inTerminal(box, ["brain", ...args], {}, program);
  await terminal.resize(80, 24);
  return Object.assign(terminal, { pid: () => Number(box.read(file)) });
}

const THREE = go(task("T1", "survey"), task("T2", "measure"), task("T3", "fix"));

for (const [name, tool] of [["claude", "Bash"], ["codex", "Shell"]]) {
  test(`${name}: one roster shows the analysis and each worker's call, and Ctrl-C leaves none running`, async () => {
    using box = new Sandbox();
    fakeHost(
      box,
      name,
      script([THREE, done()], {
        "T2-task": [{ commands: ["ls", "npm run bench"], hang: true }, REPORTS],
        "T3-task": [{ commands: ["npm test"], hang: true }, "Result: FAILED"],
      }),
    );
    await using terminal = await start(box, ["run", "Tidy"]);
    await terminal.when(
      new RegExp(
        "Round 1\nThere is work to do\\.\n\n.*\n1 +Brain +fable +waiting\n2 +R01-T1 survey +opus +done.*\n" +
          `.*measure +opus +running.*\n +└ ${tool} npm run bench\n.*fix +opus +running.*\n +└ ${tool} npm test\n`,
      ),
      "C-c",
    );
    await terminal.when(/exit 1/);
    const stopped = await terminal.screen();
    assert.deepEqual([count(stopped, /Role \/ task/g), count(stopped, / {2}stopped/g)], [1, 3], stopped);
    assert.doesNotMatch(stopped + notes(box), /running|└|\^C/);

    await using resumed = await start(box, ["resume"]);
    await resumed.when(/exit 0/);
    const screen = await resumed.screen();
    assert.match(screen, /Round 1\nThere is work[^]*R01-T3: FAILED[^]*Brain +fable +done[^]*fix +opus +failed/);
    assert.match(screen, /Models that answered\n#1 [^]*All done\./);
    assert.equal(count(screen, /Role \/ task/g), 1, screen);
  });
}

test("a roster that is too tall and wide keeps the agents at work in sight, through a resize", async () => {
  using box = new Sandbox();
  const title = "把夜间导出任务里所有重复的数据库查询都找出来并且逐个合并";
  const tasks = Array.from({ length: 9 }, (_, i) => task(`T${i + 1}`, title));
  fakeHost(box, "claude", {
    "T1-task": { commands: [`echo ${"✅导出".repeat(40)}`], hang: true },
    "请完成": "Result: OK",
    // With text above it, tmux has room to rewrap the roster without moving it into its history.
    "": go("分析。\n".repeat(20), ...tasks),
  });
  await using terminal = await start(box, ["run", "整理导出"]);
  await terminal.when(/(?:完成.*\n[^]*){8}/);
  for (const [columns, rows] of [[80, 40], [44, 40], [44, 9], [120, 9], [80, 30]]) {
    await terminal.resize(columns, rows);
    const roster = async () => (await terminal.screen()).split(/\n(?=# )/);
    await eventually(async () => {
      const [heading, brain, worker, call, ...rest] = (await roster()).at(-1).split("\n");
      const start = (line = "", word) => displayWidth(line.split(word)[0]);
      return start(heading, "状态") === start(brain, "等待中") && start(heading, "状态") === start(worker, "运行中") &&
        call?.includes("└ Bash echo") && displayWidth(worker) > Math.min(columns, 90) - 8 &&
        rest.length === (rows > 9 ? 9 : 4) && rest.at(-2).includes(rows > 9 ? "R01-T9" : "另有 6 个");
    }).catch(async () => assert.fail(await terminal.screen()));
    assert.equal((await roster()).length, 2, await terminal.screen());
  }
});

for (const how of ["Ctrl-C", "SIGTERM"]) {
  test(`${how} at a question leaves the run waiting, and an answer on resume lets it go on`, async () => {
    using box = new Sandbox();
    fakeHost(box, "claude", script([ask("Which?"), { text: done(), commands: ["ls"], waitFor: box.path("go") }]));
    await using terminal = await start(box, ["run", "Tidy"]);
    await terminal.when(/Which\?[^]*Your answer/, ...how === "Ctrl-C" ? ["C-c"] : []);
    if (how === "SIGTERM") Deno.kill(terminal.pid(), how);
    await terminal.when(/Brain +fable +waiting[^]*exit 3/);
    assert.doesNotMatch(await terminal.screen() + notes(box), /running|thinking/);

    await using resumed = await start(box, ["resume"]);
    await resumed.when(/Your answer/, "That", "Enter");
    await resumed.when(/That[^]*Brain +fable +thinking.*\n +└ Bash ls/);
    box.write("go", "");
    await resumed.when(/exit 0/);
    assert.equal(count(await resumed.screen(), /Role \/ task/g), 1);
  });
}

test("closing the terminal ends the workers and records the stop", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", script([THREE], { "Do the task in": { hang: true } }));
  let pid;
  {
    await using terminal = await start(box, ["run", "Tidy"]);
    await host.called(4);
    pid = terminal.pid();
  }
  await eventually(() => [pid, ...host.calls.map(({ pid }) => pid)].every((pid) => !isRunning(pid)));
  assert.match(box.read(join(folderOf(box), "log.md")), /run stopped \| It was interrupted/);
  assert.doesNotMatch(notes(box), /running/);
});

test("a dumb terminal gets the whole tables", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude", script([go(task("T1", "a")), done()]));
  await using terminal = await start(box, ["run", "Tidy"], "TERM=dumb");
  await terminal.when(/exit 0/);
  assert.equal(count(await terminal.screen(), /^\| # \| Role \/ task \| Model \(requested\)/gm), 4);
});
