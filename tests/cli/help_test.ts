import assert from "node:assert/strict";
import { loadProgram } from "../../lib/cli/load_program.ts";
import { DEFAULT_CONFIG } from "../../lib/system/config.ts";
import { committing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

Deno.test("the reference names every command and setting", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/reference/commands.md`);
  const commands = (await loadProgram()).commands.map((command) => `mo ${command.name()}`);
  for (const name of [...commands, ...Object.keys(DEFAULT_CONFIG)]) assert.match(page, new RegExp(`\`${name}\\b`));
});

Deno.test("the first help fits a screen and names real commands, and the rest are one command away", async () => {
  using box = new Sandbox();
  const names = (await loadProgram()).commands.map((command) => command.name());
  const { code, stdout } = await box.mo(["--help"]);
  const lines = stdout.trimEnd().split("\n");
  assert.ok(code === 0 && lines.length <= 35 && lines.every(({ length }) => length <= 80), stdout);
  const shown = stdout.match(/(?<=^ {2}mo )[a-z]+/gm);
  assert.deepEqual(shown.filter((name) => !names.includes(name)), []);
  assert.ok(shown.includes("review") && !shown.includes("record") && stdout.includes("mo help --all"));
  assert.equal((await box.mo(["help"])).stdout, stdout);
  for (const args of [["help", "--all"], ["--help", "--all"]]) {
    const all = await box.mo(args);
    assert.deepEqual([all.code, names.filter((name) => !all.stdout.includes(`\n  ${name}`))], [0, []]);
  }
  assert.match((await box.mo(["help", "record"])).stdout, /^Usage: mo record/);
});

Deno.test("a mistyped command, subcommand, flag or workflow gets a suggestion", async () => {
  using box = new Sandbox();
  const slips = {
    "reveiw": "review",
    "memory froget": "forget",
    "patterns restor 1": "restore",
    "config unste judge": "unset",
    "brain step strat": "start",
    "list --jsno": "--json",
    "export code-reveiw --to skill": "code-review",
  };
  for (const name of ["show", "edit", "remove", "enable", "disable", "trust", "run", "stats", "step start"]) {
    slips[`${name} code-reveiw`] = "code-review";
  }
  for (const [line, meant] of Object.entries(slips)) {
    const { code, stderr } = await box.mo(line.split(" "));
    assert.notEqual(code, 0, line);
    assert.match(stderr, new RegExp(`Did you mean "?${meant}\\b`), line);
  }
});

// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[(?:\d+;)*(?:3[0-8]|4[0-8]|9[0-7])[;m]/;

slowTest("a terminal gets colour unless NO_COLOR is set, in questions too", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  delete box.env.NO_COLOR;
  const screens = [[["doctor"], /exit \d/], [["memory", "forget", "--all"], /Yes/], [["review"], /●.*\n.*○/]];
  for (const [args, shown] of screens) {
    for (const env of [{}, { NO_COLOR: "1" }]) {
      await using terminal = await inTerminal(box, args, env);
      await terminal.when(shown);
      assert.equal(COLOUR.test(await terminal.styled()), !env.NO_COLOR, `${args} ${JSON.stringify(env)}`);
    }
  }
});
