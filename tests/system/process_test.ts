import assert from "node:assert/strict";
import { join } from "node:path";
import { Capture, LineSplitter } from "../../lib/system/capture.ts";
import { runProcess } from "../../lib/system/process.ts";
import { findProgram, shimWords } from "../../lib/system/program.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

const windows = Deno.build.os === "windows";
const deno = (code, ...args) => [Deno.execPath(), "eval", "--no-config", code, ...args];
const FOREVER = "setInterval(() => {}, 1000)";

/** Code that starts a program which shares its output. */
const spawning = (words, options = {}) =>
  `new Deno.Command(${JSON.stringify(words[0])}, ${JSON.stringify({ args: words.slice(1), ...options })}).spawn()`;

/** Runs until `count` process ids are printed, then aborts. */
async function abortAfterPids(words, count) {
  const stop = new AbortController();
  const pids = [];
  const onLine = (line) => /^\d+$/.test(line) && pids.push(Number(line)) === count && stop.abort();
  const { ending } = await runProcess(words, { signal: stop.signal, onLine });
  assert.deepEqual([ending, pids.length], [{ kind: "cancelled" }, count]);
  return pids;
}

Deno.test("a program gets its arguments, input, folder and environment unchanged", async () => {
  using box = new Sandbox({ homeName: "张 三" });
  const argument = 'a "b" `c` $(d) %PATH% & 你好\nline';
  const stdin = "输入\n".repeat(200_000);
  const code = `const input = await new Response(Deno.stdin.readable).text();
    console.log(JSON.stringify([Deno.args[0], input, Deno.cwd(), Deno.env.get("HOME")]));
    console.error("warned"); Deno.exit(3);`;
  const result = await runProcess(deno(code, argument), { cwd: box.project, env: box.env, stdin });
  assert.deepEqual(JSON.parse(result.stdout), [argument, stdin, box.project, box.home]);
  assert.deepEqual([result.ending, result.stderr, result.truncated], [{ kind: "exited", code: 3 }, "warned\n", false]);
});

Deno.test("a program that reads none of a long input still ends normally", async () => {
  const { ending } = await runProcess(deno("0"), { stdin: "x".repeat(3_000_000) });
  assert.deepEqual(ending, { kind: "exited", code: 0 });
});

Deno.test("a missing program or folder is an ending that names it", async () => {
  using box = new Sandbox();
  assert.match((await runProcess(["no-such-program"], { env: box.env })).ending.reason, /"no-such-program"/);
  assert.match((await runProcess(deno("0"), { cwd: box.path("gone") })).ending.reason, /folder ".*gone"/);
});

Deno.test("every line is passed on although only the two ends of the output are kept", async () => {
  let lines = 0;
  const code = "for (let i = 1; i <= 5000; i++) console.log(`行 ${i}`)";
  const onLine = (line) => assert.equal(line, `行 ${++lines}`);
  const { stdout, truncated } = await runProcess(deno(code), { captureLimit: 100, onLine });
  assert.deepEqual([lines, truncated], [5000, true]);
  assert.match(stdout, /^行 1\n.{0,50}\n\[\d+ characters left out\]\n.{0,50}行 5000\n$/s);
});

Deno.test("a capture never keeps half a character", () => {
  const capture = new Capture(6);
  for (const piece of ["😀😀", "middle", "😀😀"]) capture.add(piece);
  assert.equal(capture.text, "😀\n[10 characters left out]\n😀");
});

Deno.test("lines end at LF or CRLF, wherever the pieces were cut", () => {
  const lines = [];
  const splitter = new LineSplitter((line) => lines.push(line));
  for (const piece of ["a\r", "\nb\u2028", "c\n\nlast"]) splitter.add(piece);
  splitter.end();
  assert.deepEqual(lines, ["a", "b\u2028c", "", "last"]);
});

Deno.test("a deadline ends a program, and a very distant one does not", async () => {
  assert.deepEqual((await runProcess(deno(FOREVER), { timeoutMs: 50 })).ending, { kind: "timeout" });
  assert.equal((await runProcess(deno("0"), { timeoutMs: Infinity })).ending.kind, "exited");
});

Deno.test("nothing is started once the signal is aborted", async () => {
  const { ending, stdout } = await runProcess(deno("console.log(1)"), { signal: AbortSignal.abort() });
  assert.deepEqual([ending, stdout], [{ kind: "cancelled" }, ""]);
});

Deno.test("an abort ends descendants too, in whatever session", async () => {
  const announce = `console.log(String(Deno.pid)); ${FOREVER};`;
  const middle = deno(announce + spawning(deno(announce), { detached: true }));
  const pids = await abortAfterPids(deno(announce + spawning(middle, { detached: true })), 3);
  await eventually(() => !pids.some(isRunning));
});

Deno.test("an abort ends orphans, and those that ignore SIGTERM", { ignore: windows }, async () => {
  const script = "(sleep 600 & echo $!); trap '' TERM; sleep 600 & echo $!; wait";
  assert.deepEqual((await abortAfterPids(["sh", "-c", script], 2)).filter(isRunning), []);
});

Deno.test("a grandchild that holds the output open is neither waited for nor ended", async () => {
  const code = `console.log(String(${spawning(deno(FOREVER), { detached: true })}.pid)); Deno.exit(0)`;
  const { ending, stdout } = await runProcess(deno(code));
  assert.deepEqual(ending, { kind: "exited", code: 0 });
  assert.ok(isRunning(Number(stdout)));
  Deno.kill(Number(stdout), "SIGKILL");
});

Deno.test("a listener's error ends the program and is passed on", async () => {
  let pid;
  const onLine = (line) => {
    pid = Number(line);
    throw new Error("disk full");
  };
  await assert.rejects(runProcess(deno(`console.log(String(Deno.pid)); ${FOREVER}`), { onLine }), /disk full/);
  await eventually(() => !isRunning(pid));
});

Deno.test("a child does not outlive a parent that is killed", async () => {
  const module = JSON.stringify(import.meta.resolve("../../lib/system/process.ts"));
  const child = JSON.stringify(deno(`console.log(String(Deno.pid)); ${FOREVER}`));
  const { stdout } = await runProcess(deno(`const { runProcess } = await import(${module});
    await runProcess(${child}, { onLine(line) { console.log(line); Deno.kill(Deno.pid, "SIGKILL"); } });`));
  assert.match(stdout, /^\d+\n$/);
  await eventually(() => !isRunning(Number(stdout)));
});

Deno.test("a program is the first executable file of its name on PATH", { ignore: windows }, () => {
  using box = new Sandbox();
  box.write("folder/tool/file", "");
  box.write("plain/tool", "");
  for (const folder of ["first", "second"]) Deno.chmodSync(box.write(`${folder}/tool`, ""), 0o755);
  const PATH = ["missing", "folder", "plain", "first", "second"].map((folder) => box.path(folder)).join(":");
  assert.deepEqual(findProgram("tool", { PATH }), [box.path("first/tool")]);
  assert.equal(findProgram("tool", {}), undefined);
});

const npmShim = (line) => `@ECHO off\r\nGOTO start\r\n:find_dp0\r\nSET dp0=%~dp0\r\nEXIT /b\r\n:start\r\n${line}\r\n`;

Deno.test("a package manager's shim is read for what it starts", () => {
  const folder = join(Deno.cwd(), "a & b");
  const script = join(folder, "node_modules", "x", "cli.js");
  const viaNode =
    'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\x\\cli.js" %*';
  assert.deepEqual(shimWords(npmShim(viaNode), folder), ["node", script]);
  assert.deepEqual(shimWords(npmShim('"%dp0%\\bin\\x.exe"   %*'), folder), [join(folder, "bin", "x.exe")]);
  assert.deepEqual(shimWords(') ELSE (\r\n  node  "%~dp0\\node_modules\\x\\cli.js" %*\r\n)', folder), ["node", script]);
  assert.equal(shimWords('@"%TOOLS%\\x.exe" %*', folder), undefined);
  assert.equal(shimWords("@echo %1", folder), undefined);
});

Deno.test("arguments pass a Windows shim without meeting cmd.exe", { ignore: !windows }, async () => {
  using box = new Sandbox({ homeName: "张 三" });
  box.write("bin/tool", "#!/bin/sh");
  box.write("bin/tool.js", "console.log(JSON.stringify(Deno.args))");
  box.write("bin/tool.cmd", npmShim(`"${Deno.execPath()}" run --no-config "%dp0%\\tool.js" %*`));
  const { PATH: _, ...env } = box.env;
  const argument = '" & echo %OS% ^\n你好';
  const { stdout } = await runProcess(["tool", argument], { env: { ...env, Path: `"${box.path("bin")}"` } });
  assert.deepEqual(JSON.parse(stdout), [argument]);
});
