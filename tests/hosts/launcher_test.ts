import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { availableHost, launcherFor } from "../../lib/hosts/launcher.ts";
import { CHILD_TAG } from "../../lib/turns/tags.ts";
import { fakeHost } from "../support/fake_host.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

function launch(box, host, request, codex_models = {}) {
  return launcherFor(host, { codex_models }, box.env).launch({ cwd: box.project, access: "edit", ...request });
}

/** A sandbox with no host on its PATH, whatever this machine has installed. */
function bareSandbox() {
  const box = new Sandbox();
  box.env.PATH = box.root;
  return box;
}

for (const host of ["claude", "codex"]) {
  Deno.test(`${host}: a child is marked in its prompt and its environment, and free text stays data`, async () => {
    using box = bareSandbox();
    const fake = fakeHost(box, host, { "写": { write: { "{{写 (\\S+)}}": "好" }, text: " done\n" } });
    const prompt = `--help "$(x)" 写 a.txt ${"long ".repeat(200_000)}`;
    const result = await launch(box, host, { prompt });
    assert.deepEqual([result.ok, result.text, box.read("a.txt")], [true, " done\n", "好"]);
    assert.deepEqual([fake.calls[0].prompt, fake.calls[0].child], [`${CHILD_TAG}\n${prompt}`, "1"]);
  });

  Deno.test(`${host}: a call without access runs in a folder of its own, which is then removed`, async () => {
    using box = bareSandbox();
    const fake = fakeHost(box, host);
    assert.ok((await launch(box, host, { prompt: "judge", access: "none" })).ok);
    assert.ok(!existsSync(fake.calls[0].cwd));
  });

  Deno.test(`${host}: each failure is a value with its cause`, async () => {
    using box = bareSandbox();
    const causes = ["not-logged-in", "rate-limit", "overloaded", "blocked-by-hook", "unknown-session", "crashed"];
    fakeHost(box, host, {
      ...Object.fromEntries(causes.map((fail) => [fail, { fail }])),
      "empty-answer": " \n",
      "denied": { deny: "x", text: "" },
    });
    for (const cause of [...causes, "empty-answer", "denied"]) {
      assert.equal((await launch(box, host, { prompt: cause })).failure?.cause, cause);
    }
  });

  Deno.test(`${host}: the session is known before the answer, and resumes after an abort`, async () => {
    using box = bareSandbox();
    const fake = fakeHost(box, host, { "work": [{ hang: true }, "finished"] });
    const stop = new AbortController();
    let session;
    const running = launch(box, host, { prompt: "work", signal: stop.signal, onSession: (id) => session = id });
    await eventually(() => session && fake.calls.length === 1);
    stop.abort();
    assert.equal((await running).failure.cause, "cancelled");
    await eventually(() => !isRunning(fake.calls[0].pid));
    const resumed = await launch(box, host, { prompt: "work", resume: session });
    assert.deepEqual([resumed.text, resumed.session, fake.calls[1].resumed], ["finished", session, true]);
  });

  Deno.test(`${host}: a host that never answers is ended at the deadline`, async () => {
    using box = bareSandbox();
    fakeHost(box, host, { "": { hang: true } });
    assert.equal((await launch(box, host, { prompt: "x", timeoutMs: 400 })).failure.cause, "timeout");
  });

  Deno.test(`${host}: a request that cannot work starts nothing`, async () => {
    using box = bareSandbox();
    const missing = await launch(box, host, { prompt: "x" });
    assert.equal(missing.failure.cause, "missing-host");
    assert.match(missing.failure.message, new RegExp(`put \`${host}\` on PATH`));
    const fake = fakeHost(box, host);
    assert.equal((await launch(box, host, { prompt: "x", resume: "--last" })).failure.cause, "unknown-session");
    assert.equal((await launch(box, host, { prompt: "x", maxCostUsd: 0 })).failure.cause, "budget");
    assert.match((await launch(box, host, { prompt: "x", cwd: box.path("gone") })).failure.message, /no such folder/);
    assert.deepEqual(fake.calls, []);
  });
}

Deno.test("on Codex an alias is the configured model or else the default, and other names pass as they are", async () => {
  using box = bareSandbox();
  const fake = fakeHost(box, "codex");
  for (const model of ["haiku", "opus", "gpt-x"]) {
    await launch(box, "codex", { prompt: "x", model }, { haiku: "gpt-mini" });
  }
  assert.deepEqual(fake.calls.map(({ model }) => model), ["gpt-mini", undefined, "gpt-x"]);
});

Deno.test("the available host is the preferred one if it is installed, else any that is", () => {
  using box = bareSandbox();
  assert.equal(availableHost(undefined, box.env), undefined);
  fakeHost(box, "codex");
  assert.equal(availableHost("claude", box.env), "codex");
  fakeHost(box, "claude");
  assert.deepEqual([availableHost(undefined, box.env), availableHost("codex", box.env)], ["claude", "codex"]);
});
