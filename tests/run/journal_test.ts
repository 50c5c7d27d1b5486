import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { JournalBusyError, openJournal, readJournal } from "../../lib/run/journal.ts";
import { readResultLine } from "../../lib/run/result_line.ts";
import { fakeHost } from "../support/fake_host.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const FORMAT = { name: "test", version: 2, parse: (line) => "n" in line ? line : undefined };
const HEADER = '{"format":"test","version":2}\n';

Deno.test("a torn last line is dropped, and the next event takes its place", async () => {
  using box = new Sandbox();
  for (const torn of ['{"n":2', '{"n":2}', "\0\0\0\n"]) {
    const path = box.write("journal", `${HEADER}{"n":"一\u2028"}\n${torn}`);
    const journal = await openJournal(path, FORMAT);
    journal.append({ n: 3 });
    journal.close();
    assert.deepEqual(readJournal(path, FORMAT), [{ n: "一\u2028" }, { n: 3 }]);
  }
});

Deno.test("a newer or damaged journal is refused and left as it is", async () => {
  using box = new Sandbox();
  const cases = [['{"format":"test","version":3}\n', /newer mo wrote it/], [
    `${HEADER}{"n"\n{"n":1}\n`,
    /line 2 is damaged/,
  ]];
  for (const [text, message] of cases) {
    await assert.rejects(openJournal(box.write("journal", text), FORMAT), message);
    assert.equal(box.read("journal"), text);
  }
});

Deno.test("a journal has one holder at a time", async () => {
  using box = new Sandbox();
  const first = await openJournal(box.path("journal"), FORMAT);
  await assert.rejects(openJournal(box.path("journal"), FORMAT, { waitMs: 10 }), JournalBusyError);
  first.close();
  (await openJournal(box.path("journal"), FORMAT, { waitMs: 60_000 })).close();
});

Deno.test("a Result line is read in its usual spellings, and not where it is only quoted", () => {
  const cases = {
    "Done.\nResult: OK": "OK",
    "**Result: FAILED** - no tests\r\n": "FAILED",
    "result: `blocked`.\n\nTell me the key.": "BLOCKED",
    "结果：成功": "OK",
    "Result: OK\n1\n2\n3": undefined,
    "Result: OK | FAILED | BLOCKED": undefined,
    "> Result: OK": undefined,
    "Result: okay-ish": undefined,
  };
  for (const [answer, verdict] of Object.entries(cases)) assert.equal(readResultLine(answer)?.verdict, verdict, answer);
});

// Every later version of mo must pass this. Never regenerate the fixture: add another beside it.
Deno.test("a run in format 1 opens, and resumes without repeating a step", async () => {
  using box = new Sandbox();
  const id = "20260301-093000-1a2b";
  cpSync(join(ROOT, "tests/fixtures/formats/run-1"), box.path(`.mo/runs/${id}`), { recursive: true });
  const shown = await box.json(["runs", id, "--json"]);
  const steps = { size: "succeeded", quick: "skipped", plan: "succeeded", approve: "succeeded", build: "failed" };
  assert.deepEqual(shown.steps, { ...steps, report: "blocked", explain: "succeeded" });
  assert.deepEqual([shown.status, shown.task, shown.tokens, shown.outputs.plan], [
    "failed",
    "添加 CSV 导出",
    720,
    "Second plan",
  ]);

  const host = fakeHost(box, "claude", { "Build it": "Built\nResult: OK", "Report on it": "Shipped" });
  const resumed = await box.json(["run", "--resume", id, "--yes", "--json"]);
  assert.deepEqual([resumed.status, resumed.output, host.calls.length], ["succeeded", "Shipped", 2]);
  assert.match(host.calls[0].prompt, /添加 CSV 导出[^]*Second plan/);
});
