// A client of `codex app-server`, the service behind Codex's terminal interface. Only there are hooks' messages shown.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Sandbox } from "../../support/sandbox.ts";

/** Runs `talk` against a fresh server. `call` sends a request, and `until` waits for a message; `seen` has them all. */
export async function withAppServer(box: Sandbox, program: string, options, talk) {
  const child = box.spawn([program, "app-server"], { ...options, stdin: "" });
  const stderr = new Response(child.stderr).text();
  const writer = child.stdin.getWriter();
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  const seen = [];
  const send = (message) => writer.write(new TextEncoder().encode(JSON.stringify(message) + "\n"));
  let lastId = 0;

  async function until(wanted) {
    while (!seen.some(wanted)) {
      const { value, done } = await lines.next();
      if (done) assert.fail(`codex app-server ended early: ${await stderr}`);
      const message = JSON.parse(value);
      seen.push(message);
      if (message.method && "id" in message) await send({ id: message.id, result: { decision: "decline" } });
    }
    return seen.find(wanted);
  }

  async function call(method: string, params) {
    const id = ++lastId;
    await send({ id, method, params });
    const { result, error } = await until((message) => message.id === id && !message.method);
    assert.ok(!error, `${method}: ${error?.message}`);
    return result;
  }

  try {
    await call("initialize", { clientInfo: { name: "codex-tui", version: "1" } });
    await send({ method: "initialized" });
    return await talk({ call, until, seen });
  } finally {
    await writer.close().catch(() => {});
    while (!(await lines.next()).done);
    await Promise.all([child.status, stderr]);
  }
}
