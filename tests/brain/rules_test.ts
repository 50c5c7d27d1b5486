// The rules of the brain-and-workers loop, one to a test.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { auditOf } from "../../lib/brain/audit.ts";
import { postMessage } from "../../lib/brain/inbox.ts";
import { displayWidth } from "../../lib/text/columns.ts";
import { ask, done, FAILED, go, OK, Stage, task } from "./scripted.ts";

Deno.test("there is one brain, on fable, read-only, continued across rounds", async () => {
  using stage = new Stage([go(task("T1", "a")), go(task("T1", "b")), done()]);
  await stage.start();
  const [first, ...later] = stage.brainCalls;
  assert.deepEqual(stage.brainCalls.map(({ model, allow }) => [model, allow]), Array(3).fill(["fable", undefined]));
  assert.deepEqual([first.resume, ...later.map(({ resume }) => resume)], [undefined, first.session, first.session]);
  assert.ok(first.prompt.includes(join(stage.run.folder, "00-goal.md")));
});

Deno.test("pitfall: each worker's model is named, so none inherits the expensive one, and the run is capped", async () => {
  using stage = new Stage([
    go(task("T1", "a"), task("T2", "b", "Model: sonnet"), task("T3", "c", "Model: fable")),
    go(task("T1", "d", "Model: haiku")),
    done(),
  ]);
  await stage.start("Tidy", { maxCostUsd: 0.045 });
  assert.deepEqual(stage.workerCalls.map(({ model }) => model), ["opus", "sonnet", "opus"]);
  assert.ok(stage.workerCalls.reduce((sum, { maxCostUsd }) => sum + maxCostUsd, 0) <= 0.035 + 1e-9);
  assert.match(stage.note("log.md"), /R01-T3 asked for fable[^]*limit of \$0\.0450 is reached/);
  assert.equal(stage.status, "failed");
  await stage.resume("", { maxCostUsd: 1 });
  assert.deepEqual([stage.status, stage.workerCalls.at(-1).model], ["succeeded", "haiku"]);
});

Deno.test("a worker that used only its share of the cap goes on with what is left", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b")), done()], {
    "R01-T1": [{ fail: "budget", costUsd: 0.5 }, OK],
  });
  await stage.start("Tidy", { maxCostUsd: 1 });
  assert.deepEqual(stage.roster.map((row) => row[3]), ["done", "done", "done"]);
});

Deno.test("each task gets a fresh worker, told its task file, its report's path and its bounds", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b", "After: T1")), done()]);
  await stage.start("Tidy", { allow: ["Bash(make*)"] });
  const [, second] = stage.workerCalls;
  assert.deepEqual(
    stage.workerCalls.map(({ resume, allow }) => [resume, allow]),
    Array(2).fill([undefined, ["Bash(make*)"]]),
  );
  for (const name of ["R01-T2-task.md", "R01-T2-report.md", "R01-T1-report.md"]) {
    assert.ok(second.prompt.includes(join(stage.run.folder, name)));
  }
  assert.match(second.role, /and no more[^]*Start no other agents[^]*Report facts[^]*Keep no other notes/);
});

Deno.test("independent tasks run in parallel up to the limit, and dependent ones in order", async () => {
  let [running, most] = [0, 0];
  const slow = async () => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve));
    running--;
    return OK;
  };
  const ids = ["T2", "T3", "T4", "T5"];
  using stage = new Stage(
    [go(task("T1", "last", `After: ${ids}`), ...ids.map((id) => task(id, id))), done()],
    Object.fromEntries(ids.map((id) => [`R01-${id}`, slow])),
  );
  await stage.start("Tidy", { jobs: 3 });
  assert.deepEqual([most, stage.workerCalls.at(-1).name], [3, "R01-T1"]);
});

Deno.test("a task after a failed one is blocked, and the others go on", async () => {
  using stage = new Stage([
    go(task("T1", "a"), task("T2", "b", "After: T1"), task("T3", "c", "After: T2"), task("T4", "d")),
    done(),
  ], { "R01-T1": FAILED });
  await stage.start();
  assert.deepEqual(stage.workerCalls.map(({ name }) => name), ["R01-T1", "R01-T4"]);
  assert.match(stage.note("R01-T3-report.md"), /comes after R01-T2[^]*Result: BLOCKED/);
});

Deno.test("records are kept only in Notes/auto/<time>-<slug>, with goal, decisions and tasks verbatim", async () => {
  const order = task("T1", "a  ", "Model: sonnet", "\t*odd*  spacing\r");
  using stage = new Stage([`\n${go(order)}\n\n`, ask("Which one?"), done("It is tidy.")]);
  await stage.start("Tidy the `csv` export,\nplease");
  await stage.resume("The  first");
  assert.deepEqual(readdirSync(stage.project), ["Notes"]);
  assert.match(readdirSync(stage.path("Notes/auto")).join(), /^\d{8}-\d{4}-tidy-export$/);
  assert.deepEqual(stage.files, [
    "00-goal.md",
    "FINAL.md",
    "R01-T1-report.md",
    "R01-T1-task.md",
    "R01-brain.md",
    "R02-brain.md",
    "R02-user.md",
    "R03-brain.md",
    "agents.md",
    "log.md",
  ]);
  assert.equal(stage.note("00-goal.md"), "# Goal\n\nTidy the `csv` export,\nplease\n");
  assert.equal(stage.note("R01-brain.md"), stage.decisions[0]);
  assert.equal(stage.note("R01-T1-task.md"), `${order}\n`);
  assert.match(stage.note("R02-user.md"), /question\n\nWhich one\?\n\n.*answer\n\nThe {2}first\n$/);
  assert.equal(stage.note("FINAL.md"), "It is tidy.\n");
  assert.match(
    stage.note("log.md"),
    /R01 \| decision \| CONTINUE T1[^]*R02 \| decision \| ASK_USER[^]*R03 \| decision \| DONE/,
  );
});

Deno.test("the brain gets the paths of reports and answers, never a summary", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b")), ask("Which?"), done()], { "R01-T2": FAILED });
  await stage.start();
  await stage.resume("Postgres");
  const path = (name) => join(stage.run.folder, name);
  assert.deepEqual(stage.brainCalls.slice(1).map(({ prompt }) => prompt), [
    `The reports of round 1 are ready:\n${path("R01-T1-report.md")}\n${
      path("R01-T2-report.md")
    }\n\nReply with your decision for round 2.`,
    `The user has spoken:\n${path("R02-user.md")}\n\nReply with your decision for round 3.`,
  ]);
});

Deno.test("a missing report is replaced by the worker's last reply, marked as such", async () => {
  using stage = new Stage([go(task("T1", "a")), done()], { "R01-T1": "改好了。\n结果：成功" });
  await stage.start("整理导出功能");
  assert.equal(
    stage.note("R01-T1-report.md"),
    "> worker 未按要求写报告，以下为其最终回复原文。\n\n改好了。\n结果：成功\n",
  );
  assert.equal(stage.roster[1][3], "完成");
});

Deno.test("a worker without a Result line is asked once more, and then counts as failed", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b")), done()], {
    "R01-T1": [{ report: "Done." }, "Result: OK"],
    "R01-T2": "Hm.",
  });
  await stage.start();
  assert.deepEqual([stage.workerCalls.length, ...stage.roster.map((row) => row[3])], [
    4,
    "done",
    "done",
    "failed/blocked",
  ]);
  assert.equal(stage.note("R01-T1-report.md"), "Done.");
});

Deno.test("a crashed or hung worker gets a failure report, and the round goes on", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b"), task("T3", "c")), done()], {
    "R01-T1": { fail: "crashed", text: "Half way" },
    "R01-T2": { fail: "timeout", report: "So far" },
  });
  await stage.start();
  assert.match(stage.note("R01-T1-report.md"), /did not finish: Scripted crashed[^]*Half way\n\nResult: FAILED/);
  assert.equal(stage.note("R01-T2-report.md"), "So far");
  assert.deepEqual(stage.roster.map((row) => row[3]), ["done", "failed/blocked", "failed/blocked", "done"]);
});

Deno.test("error that every agent would meet stops the run, and is not held against the task", async () => {
  using stage = new Stage([go(task("T1", "a")), done()], { "R01-T1": [{ fail: "rate-limit" }, OK] });
  await stage.start();
  assert.deepEqual([stage.status, stage.files.includes("R01-T1-report.md")], ["failed", false]);
  await stage.resume();
  assert.match(stage.workerCalls[1].prompt, /earlier worker was cut off/);
  assert.equal(stage.status, "succeeded");
});

Deno.test("a permission that a worker was denied is logged with the flag that lifts it, without secrets", async () => {
  const denials = [{ tool: "Bash", target: `make TOKEN=ghp_${"a1B2".repeat(9)}`, allow: ["Bash(make *)"] }];
  using stage = new Stage([go(task("T1", "a")), done()], { "R01-T1": { ...FAILED, denials } });
  await stage.start();
  assert.match(stage.note("log.md"), /\[redacted\].*--allow 'Bash\(make \*\)'/);
});

Deno.test("the roster has seven columns, the brain first and the workers as dispatched, aligned with Chinese text", async () => {
  using stage = new Stage([go(task("T1", "修复导出 | 乱码"), task("T2", "tests", "Model: haiku")), done()], {
    "R01-T2": FAILED,
  });
  let running;
  stage.onEvent = ({ type }) => type === "worker-started" && (running = stage.roster.map((row) => row[3]));
  await stage.start("修复导出乱码");
  const lines = stage.note("agents.md").split("\n").filter((line) => line.startsWith("|"));
  assert.match(lines[0], /^\| # \| 角色\/任务 +\| 模型（指定） \| 状态 +\| 启动 +\| 结束 +\| 报告 +\|$/);
  assert.equal(new Set(lines.map(displayWidth)).size, 1);
  assert.deepEqual(running, ["运行中", "运行中", "运行中"]);
  assert.deepEqual(stage.roster.map((row) => [...row.slice(0, 4), row[6]]), [
    ["1", "大脑", "fable", "完成", "FINAL.md"],
    ["2", "R01-T1 修复导出 ¦ 乱码", "opus", "完成", "R01-T1-report.md"],
    ["3", "R01-T2 tests", "haiku", "失败/受阻", "R01-T2-report.md"],
  ]);
  assert.match(stage.brainCalls[1].prompt, /^第 1 轮报告已就绪/);
});

Deno.test("a malformed decision goes back with its fault, twice at most, and is never repaired", async () => {
  using stage = new Stage([[go(task("T1", "a", "After: T9")), "Hello", "Hello", done()]]);
  await stage.start();
  assert.deepEqual([stage.status, stage.brainCalls.length, stage.workerCalls.length], ["failed", 3, 0]);
  assert.match(stage.brainCalls[1].prompt, /T9, which is not a task of this round[^]*round 1\./);
  await stage.resume();
  assert.deepEqual([stage.status, stage.note("R01-brain.md")], ["succeeded", done()]);
});

Deno.test("a question is put to the person verbatim, and with nobody there the run waits", async () => {
  using stage = new Stage([ask("Red *or* blue?"), ask("Sure?"), done()]);
  const asked = [];
  await stage.start("Paint", { person: { answer: (question) => asked.push(question) === 1 ? "Red" : undefined } });
  assert.deepEqual([asked, stage.status], [["Red *or* blue?", "Sure?"], "waiting"]);
  await stage.resume();
  assert.deepEqual([stage.status, stage.brainCalls.length], ["waiting", 2]);
});

Deno.test("autonomous mode is recorded, bars ASK_USER, and gathers the rulings in the summary", async () => {
  const ruled = (ruling, rest) => rest.replace("\n\n", `\n\n## Rulings\n${ruling}\n\n`);
  using stage = new Stage([
    [ask("Which?"), ruled("- Red, as it is cheaper.", go(task("T1", "a")))],
    ruled("- No second coat.", done()),
  ]);
  await stage.start("Paint the shed. Don't ask me anything.");
  assert.match(stage.note("R01-user.md"), /Autonomous mode is on/);
  assert.match(stage.brainCalls[0].prompt, /ASK_USER is not available[^]*## Rulings[^]*Summary/);
  assert.match(stage.brainCalls[1].prompt, /ASK_USER is not available in autonomous mode/);
  assert.match(
    stage.note("FINAL.md"),
    /^All done\.\n\n## Rulings.*\n\n### R01\n\n- Red, as it is cheaper\.\n\n### R02\n\n- No second coat\.\n$/,
  );
});

Deno.test("autonomous mode can begin mid-run, in answer to a question", async () => {
  using stage = new Stage([ask("哪个？"), [ask("真的吗？"), done()]]);
  await stage.start("刷一下墙");
  await stage.resume("不要停下来问我");
  assert.match(stage.note("R01-user.md"), /不要停下来问我[^]*自主模式/);
  assert.match(stage.brainCalls[1].prompt, /不能再用 ASK_USER/);
  assert.equal(stage.status, "succeeded");
});

Deno.test("the run pauses at 15 rounds, and goes on only if the user says so", async () => {
  using stage = new Stage([...Array.from({ length: 16 }, (_, i) => go(task("T1", `part ${i}`))), done()]);
  let asked = 0;
  await stage.start("Tidy", { person: { goOn: () => ++asked < 0 } });
  assert.deepEqual([stage.status, asked, stage.brainCalls.length, stage.workerCalls.length], ["waiting", 1, 15, 15]);
  await stage.resume();
  assert.deepEqual([stage.status, stage.run.state.rounds.length], ["succeeded", 17]);
});

Deno.test("three failures of one task are stated to the brain as a fact, with no advice", async () => {
  const rounds = [
    go(task("T1", "build")),
    go(task("T1", "other"), task("T2", "Build")),
    go(task("T1", "make it", "Retry-of: R02-T2")),
    done(),
  ];
  using stage = new Stage(rounds, { "R01-T1": FAILED, "R02-T1": FAILED, "R02-T2": FAILED, "R03-T1": FAILED });
  await stage.start();
  assert.deepEqual(stage.brainCalls.map(({ prompt }) => /For the record.*/.exec(prompt)?.[0]), [
    undefined,
    undefined,
    undefined,
    "For the record: one task has now failed 3 times in a row (R01-T1, R02-T2, R03-T1).",
  ]);
});

Deno.test("an interjection is filed verbatim and passed to the brain, even if it was about to finish", async () => {
  const saying = (text, reply) => () => (postMessage(stage.run.folder, { text }), reply);
  using stage = new Stage([go(task("T1", "a")), saying("One  more thing", done("Early")), done("Late")], {
    "R01-T1": saying("Mind the API", OK),
  });
  await stage.start();
  assert.match(stage.note("R01-user.md"), /Mind the API[^]*One {2}more thing/);
  for (const { prompt } of stage.brainCalls.slice(1)) assert.match(prompt, /R01-user\.md/);
  assert.equal(stage.note("FINAL.md"), "Late\n");
});

Deno.test("words spoken to a stopped run reach the brain before any task is taken up again", async () => {
  const stop = new AbortController();
  using stage = new Stage([go(task("T1", "drop the table"), task("T2", "b", "After: T1")), done()], {
    "R01-T1": () => (stop.abort(), { fail: "cancelled" }),
  });
  await stage.start("Tidy", { signal: stop.signal });
  assert.equal(stage.status, "cancelled");
  await stage.resume("Leave the table alone");
  assert.deepEqual([stage.status, stage.workerCalls.length], ["succeeded", 1]);
  assert.match(stage.note("R01-T1-report.md"), /user has spoken since/);
});

Deno.test("a brain that cannot be reached is replaced by one that reads the folder, and numbering goes on", async () => {
  using stage = new Stage([go(task("T1", "a")), [{ fail: "unknown-session" }, go(task("T1", "b"))], done()]);
  stage.onEvent = () => assert.ok(stage.roster.filter((row) => row[1] === "大脑" && row[3] === "运行中").length <= 1);
  await stage.start("整理导出");
  assert.match(stage.brainCalls[2].prompt, /接替[^]*所有 Markdown[^]*R01-T1-report[^]*第 2 轮决策/);
  assert.deepEqual(stage.roster.map((row) => `${row[0]} ${row[1]} ${row[3]}`), [
    "3 大脑 完成",
    "1 大脑 已接替",
    "2 R01-T1 a 完成",
    "4 R02-T1 b 完成",
  ]);
});

Deno.test("a brain that is only busy gets no successor, and one that cannot start gets none unasked", async () => {
  using stage = new Stage([[{ fail: "rejected" }, go(task("T1", "a"))], [{ fail: "session-busy" }, done()]]);
  await stage.start();
  assert.deepEqual([stage.status, stage.brainCalls.length], ["failed", 1]);
  await stage.resume();
  await stage.resume();
  assert.deepEqual([stage.status, new Set(stage.brainCalls.map(({ session }) => session)).size], ["succeeded", 2]);
});

Deno.test("the audit flags a silent fallback, and a worker that ran on Fable", async () => {
  using stage = new Stage([go(task("T1", "a"), task("T2", "b")), { text: done(), model: "claude-opus-5" }], {
    "R01-T2": { ...OK, model: "claude-fable-5" },
  });
  await stage.start();
  assert.deepEqual(auditOf(stage.run.state).map(({ finding }) => finding), ["fallback", "ok", "fable-worker"]);
  assert.match(stage.note("agents.md"), /#1 fable.*claude-fable-5, claude-opus-5: SILENT FALLBACK/);
});

Deno.test("a report that links out of the project is neither read nor written through", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const linking = () => (Deno.symlinkSync(outside, join(stage.run.folder, "R01-T1-report.md")), "No.\nResult: FAILED");
  using stage = new Stage([go(task("T1", "a")), done()], { "R01-T1": linking });
  const outside = stage.write(join(stage.home, "private.txt"), "Result: OK");
  await stage.start();
  assert.deepEqual([stage.read(outside), stage.roster[1][3]], ["Result: OK", "failed/blocked"]);
  assert.ok(existsSync(join(stage.run.folder, "FINAL.md")));
});
