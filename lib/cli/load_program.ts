import { APPROVED_FLAG } from "../run/conversation/caller.ts";
import { VERSION } from "../system/version.ts";
import { closestName } from "../text/spelling.ts";
import { command, type CommandUnknownOpts, Option } from "./command.ts";
import { COMMAND_GROUPS } from "./command_table.ts";
import { guardModelCommand } from "./model_guard.ts";
import { print, warn } from "./output.ts";

/** Commander takes a mistyped subcommand of a command that also acts by itself for an argument too many. */
function suggestSubcommands(target: CommandUnknownOpts): void {
  target.allowExcessArguments().hook("preAction", (_, acting) => {
    const [typed] = target.args;
    if (acting !== target || typed === undefined) return;
    const meant = closestName(typed, target.commands.map((child) => child.name()));
    target.error(`unknown command '${typed}'${meant ? ` (Did you mean ${meant}?)` : ""}`);
  });
}

function configure(target: CommandUnknownOpts, path: string): void {
  target.exitOverride().configureOutput({
    writeOut: (text) => print(text.replace(/\n$/, "")),
    writeErr: (text) => warn(text.replace(/\n$/, "")),
    outputError: (text) =>
      warn(`mo: ${text.replace(/^error: /, "").trim().replaceAll("\n", " ")} (see ${path} --help)`),
  });
  if (target.commands.length > 0 && target.registeredArguments.length === 0) suggestSubcommands(target);
  for (const child of target.commands) configure(child, `${path} ${child.name()}`);
}

/** The command line with the named command loaded, or with all of them if there is no such command. */
export async function loadProgram(wanted = ""): Promise<CommandUnknownOpts> {
  const program = command("mo", "Muscle memory for Claude Code and Codex.", [
    "mo",
    "mo demo",
    "mo install --target=both",
  ])
    .version(VERSION).enablePositionalOptions()
    .addOption(new Option(APPROVED_FLAG).hideHelp())
    .hook("preAction", (root, acting) => {
      if (!root.opts().approved) guardModelCommand(acting, root.args);
    });
  const all = Object.entries(COMMAND_GROUPS).flatMap(([heading, loaders]) =>
    Object.entries(loaders).map(([name, load]) => ({ heading, name, load }))
  );
  const named = all.filter(({ name }) => name === wanted);
  for (const { heading, load } of named.length ? named : all) {
    program.addCommand((await load()).default.helpGroup(heading));
  }
  configure(program, "mo");
  return program;
}
