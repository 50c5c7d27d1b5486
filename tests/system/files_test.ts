import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { committing, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
/** The text with each @ as 机密 in GBK. */
const gbk = (text) => Buffer.from(text.replaceAll("@", "\xbb\xfa\xc3\xdc"), "latin1");

Deno.test("settings that are not UTF-8 stop recording, with their line and the remedy", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "config.json"), gbk('{\n"ignore_words": ["@"]\n}'));
  assert.match((await committing(box, 1).stop()).notice, /config\.json.*\b2\b.*not UTF-8/s);
  const { code, stderr } = await box.mo(["config"]);
  assert.equal(code, 1);
  assert.match(stderr, /config\.json": line 2 is not UTF-8\. Save the file as UTF-8/);
  Deno.removeSync(join(box.moHome, "config.json"));
  assert.deepEqual(await standing(box), []);
});

Deno.test("settings and exports that Windows PowerShell saved read as clean ones do", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "config.json"), utf16('{"ignore_words": ["机密"]}'));
  assert.match((await box.mo(["config", "--json"])).stdout, /"机密"/);
  await committing(box, 3).stop();
  const { stdout } = await box.mo(["memory", "export"]);
  for (const [name, bytes] of Object.entries({ little: utf16(stdout), big: utf16(stdout).swap16() })) {
    const env = { MO_HOME: join(box.root, name) };
    box.write("memory.yaml", bytes);
    assert.equal((await box.json(["memory", "import", "memory.yaml", "--json"], { env })).added, 3);
    assert.equal((await box.mo(["memory", "export"], { env })).stdout, stdout);
    assert.equal((await box.mo(["memory", "export", "memory.yaml"], { env })).code, 0);
  }
});

Deno.test("a file that a command is given and cannot decode is named with its encoding", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  box.write("gbk.txt", gbk("mo_memory: 2\nproject: @\n"));
  box.write("cut.txt", utf16("mo_memory: 2").subarray(0, -1));
  for (const line of ["memory import", "learn --answer", "run code-review --task-file", "brain run --goal-file"]) {
    assert.match((await box.mo([...line.split(" "), "gbk.txt"])).stderr, /"gbk\.txt": line 2 is not UTF-8/, line);
    assert.match((await box.mo([...line.split(" "), "cut.txt"])).stderr, /line 1 is not UTF-16LE/, line);
  }
});

Deno.test("a command reads the clock that it is given", async () => {
  using box = new Sandbox();
  box.now = () => Date.parse("2026-02-03T04:05:06Z");
  const { recorded_at } = await box.json(["record", "--signature", "Read → Edit", "--family", "tidy"]);
  assert.equal(recorded_at, "2026-02-03T04:05:06.000Z");
});
