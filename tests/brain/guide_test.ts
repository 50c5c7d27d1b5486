import assert from "node:assert/strict";
import { join } from "node:path";
import { fakeHost } from "../support/fake_host.ts";
import { eventually } from "../support/processes.ts";
import { MO, ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { done, REPORTS, script, task } from "./scripted.ts";

const PAGE = Deno.readTextFileSync(join(ROOT, "docs/guide/brain.md"));
const linesIn = (language) =>
  [...PAGE.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\n\`\`\``, "g"))].flatMap(([, text]) => text.split("\n"));
const argsOf = (line) =>
  line.replace(/ +#.*/, "").match(/"[^"]*"|\S+/g).slice(1).map((word) => word.replaceAll('"', ""));

const timeless = (text) => text.replace(/(?:\d+m )?[\d.]+s$/gm, "TIME");
const pattern = (line) => line === "…" ? "[^]*" : RegExp.escape(timeless(line));

const DECISION = [
  "Status: CONTINUE",
  "## Analysis\nThe cause is unknown. Measure first, and look at what changed.",
  task("T1", "read recent commits", "Model: haiku"),
  task("T2", "profile the export"),
  task("T3", "check the query plans", "Model: sonnet"),
].join("\n\n");

slowTest(
  "the guide's commands work in its order, and the terminal shows what it does",
  { ignore: !HAS_TMUX },
  async () => {
    using box = new Sandbox();
    const working = (command) => [{ commands: [command], hang: true }, REPORTS];
    const workers = { "T2-task": working("npm run export -- --profile"), "T3-task": working("npm run explain") };
    fakeHost(box, "claude", script([DECISION, done()], workers));
    const [first, ...rest] = linesIn("sh").map(argsOf);
    const shown = new RegExp(linesIn("text").map(pattern).join("\n"));
    await using terminal = await inTerminal(box, first, {}, MO);
    await terminal.resize(80, 24);
    await eventually(async () => shown.test(timeless(await terminal.screen())))
      .catch(async () => assert.fail(await terminal.screen()));
    await terminal.when(/running/, "C-c");
    await terminal.when(/exit 1/);
    for (const args of rest) {
      const { code, stderr } = await box.mo(args);
      assert.equal(code, 0, `mo ${args.join(" ")}: ${stderr}`);
    }
    assert.match(box.read(".mo/workflows/speed-up-export.yaml"), /read recent commits/);
  },
);
