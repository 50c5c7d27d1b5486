import assert from "node:assert/strict";
import { loadProgram } from "../../lib/cli/load_program.ts";
import { DEFAULT_CONFIG } from "../../lib/system/config.ts";
import { committing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

Deno.test("the reference names every command and setting", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/commands.md`);
  const commands = (await loadProgram()).commands.map((command) => `mo ${command.name()}`);
  for (const name of [...commands, ...Object.keys(DEFAULT_CONFIG)]) assert.match(page, new RegExp(`\`${name}\\b`));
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
