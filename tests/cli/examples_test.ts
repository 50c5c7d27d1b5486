// This replaces every command's action, so no test that runs a command can share its file.
import assert from "node:assert/strict";
import { loadProgram } from "../../lib/cli/load_program.ts";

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
