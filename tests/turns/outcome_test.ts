import assert from "node:assert/strict";
import { shellCall } from "../../lib/turns/call_reading.ts";
import { keyEvidence } from "../../lib/turns/key_evidence.ts";
import { outcomeOf } from "../../lib/turns/outcome.ts";

const input = (line) => shellCall(line, "sh", { cwd: "/app", ranIn: "" });
const end = (line, status, output = "") => outcomeOf(input(line), { status, output });

Deno.test("a line that exits with 0 has passed only if nothing could hide a failure", () => {
  for (
    const line of [
      "npm test | tail -5",
      "npm test; true",
      "npm test || echo failed",
      "npm test &",
      "npm test\necho done",
      "(npm ci && npm test) 2>&1 | tee log",
      "for d in a b; do make -C $d; done | cat",
      "bash -c 'npm test | head'",
      "npm test | tail && git commit -m x",
    ]
  ) assert.equal(end(line, "ok").outcome, "unknown", line);
  for (
    const line of [
      "npm test 2>&1",
      "cd api && npm test &&\n git commit -m x\n",
      "set -euo pipefail\nnpm test | tail\nnpm run lint",
      "ls | head; npm test",
      "echo y | npm publish",
      "git commit -m 'a | b; c'",
    ]
  ) assert.equal(end(line, "ok").outcome, "ok", line);
});

Deno.test("a hidden status keeps an error that is plain, but not one that was only shown", () => {
  const missing = "bash: line 1: pytest: command not found";
  assert.deepEqual(end("pytest | tail", "ok", missing), { outcome: "unknown", error: missing });
  assert.deepEqual(end("pytest | tail", "ok", "3 passed, 0 errors"), { outcome: "unknown" });
  assert.deepEqual(end("cat ci.log | tail", "ok", "Error: Cannot find module 'x'"), { outcome: "unknown" });
});

Deno.test("a search that finds nothing has not failed", () => {
  assert.equal(end("rg TODO", "failed", "Exit code 1").outcome, "ok");
  assert.equal(end("npm test | grep FAIL", "failed", "Exit code 1").outcome, "unknown");
  assert.equal(end("rg TODO", "failed", "zsh: command not found: rg").outcome, "failed");
});

Deno.test("the error is the line that names the cause, marked here with >", () => {
  for (
    const output of [
      "Exit code 1\nTraceback (most recent call last):\n  File \"a.py\", line 1\n>ModuleNotFoundError: No module named 'yaml'",
      'npm error code 1\n>npm error Missing script: "lint"\nnpm error A complete log is in /x',
      "   Compiling a\nwarning: unused\n>error[E0425]: cannot find value `x`\nerror: could not compile `a`",
      "building\n>src/a.ts(3,1): error TS2304: Cannot find name 'b'.\nmake: *** [all] Error 2",
      "ok  \tpkg/a\n>--- FAIL: TestParse (0.00s)\nFAIL\nexit status 1",
      "To example.com:a.git\n>! [rejected] main -> main (fetch first)\nerror: failed to push some refs\nhint: pull",
      ">mvn : The term 'mvn' is not recognized as the name of a cmdlet\nAt line:1 char:1",
      `${"step done\n".repeat(9000)}>Error: listen EADDRINUSE: address already in use\n    at listen (net.js:1)`,
      "Exit code 1\n>nothing to commit, working tree clean",
    ]
  ) assert.equal(end("make", "failed", output.replace(/^>/m, "")).error, /^>(.*)/m.exec(output)[1]);
  assert.deepEqual(end("make", "failed", "Exit code 1\none\ntwo\nthree\nfour"), { outcome: "failed" });
});

Deno.test("a line is kept whole, less its inline text", () => {
  const whole = "cd api && FOO=1 npm test 2>&1 | tail -5";
  assert.equal(input(whole).commandLine, whole);
  assert.equal(input("cat > a <<'EOF'\nbody\nEOF\nmake").commandLine, "cat > a <<'EOF'\n…\nEOF\nmake");
  assert.equal(
    input('git commit -m "$(cat <<EOF\nbody\nEOF\n)" && git push').commandLine,
    'git commit -m "…" && git push',
  );
});

Deno.test("a long turn keeps every failure with what was tried next, and a remark keeps its place", () => {
  const use = (commandLine, outcome = "ok") => ({
    operations: [{ action: commandLine.split(" ")[0] }],
    commandLine,
    outcome,
  });
  const routine = (from) => Array.from({ length: 100 }, (_, i) => use(`step ${from + i}`));
  const pairs = Array.from(
    { length: 30 },
    (_, i) => [use(`bad ${i}`, "failed"), use(`good ${i}`), ...routine(i * 100)],
  );
  const all = [...routine(-100), ...pairs.flat(), use("bad again"), ...routine(9000)];
  const { calls, remarks } = keyEvidence({
    calls: all,
    remarks: [{ kind: "steering", text: "x", after: 150 }],
  });
  const commands = calls.map(({ commandLine }) => commandLine);
  for (let i = 0; i < 30; i++) assert.equal(commands[commands.indexOf(`bad ${i}`) + 1], `good ${i}`);
  assert.ok(commands.includes("bad again") && calls.length < 250);
  assert.deepEqual(calls[remarks[0].after], all[150]);
});
