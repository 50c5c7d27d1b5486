import assert from "node:assert/strict";
import { loadProgram } from "../../lib/cli/load_program.ts";
import { DEFAULT_CONFIG } from "../../lib/system/config.ts";
import { committing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

const withChildren = (command) => [command, ...command.commands.flatMap(withChildren)];
const pathOf = (command) => command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function examplesOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => help += text, outputError: () => {} }).outputHelp();
  return help.split(/^Examples?:\n/m)[1]?.split("\n\n")[0].trim().split("\n") ?? [];
}

/** The words that a shell would give to mo. */
function wordsOf(example) {
  const words = example.match(/"\$\(|"[^"]*"|'[^']*'|\)"|[^\s)]+/g);
  const rest = words.slice(words.indexOf("mo") + 1);
  const end = rest.findIndex((word) => /^(?:[|<>#]|&&|\)")/.test(word));
  return rest.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
}

Deno.test("every command has a summary, and examples that parse and lead to it", async () => {
  const program = await loadProgram();
  let reached;
  for (const command of withChildren(program)) command.action(() => void (reached = command));
  for (const command of withChildren(program).slice(1)) {
    const examples = examplesOf(command);
    assert.ok(command.description() && examples.length > 0, pathOf(command));
    const ends = [];
    for (const example of examples) {
      await assert.doesNotReject(program.parseAsync(wordsOf(example), { from: "user" }), example);
      ends.push(reached);
    }
    assert.ok(ends.some((end) => withChildren(command).includes(end)), pathOf(command));
  }
  await assert.rejects(program.parseAsync(wordsOf("mo list --no-such-flag"), { from: "user" }));
});

Deno.test("the reference names every command and setting", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/commands.md`);
  const commands = (await loadProgram()).commands.map(pathOf);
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

Deno.test("a terminal gets colour unless NO_COLOR is set, in questions too", { ignore: !HAS_TMUX }, async () => {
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
