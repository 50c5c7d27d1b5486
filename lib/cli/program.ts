import { CommanderError } from "@commander-js/extra-typings";
import { hideRuntimeCache } from "../system/detach.ts";
import { describeError, EXIT, UserError } from "../system/errors.ts";
import { VERSION } from "../system/version.ts";
import { command, type CommandUnknownOpts, getExitCode } from "./command.ts";
import { COMMAND_GROUPS } from "./command_table.ts";
import { warn } from "./output.ts";

function configure(target: CommandUnknownOpts, path: string): void {
  target.exitOverride().configureOutput({
    outputError: (text) =>
      warn(`mo: ${text.replace(/^error: /, "").trim().replaceAll("\n", " ")} (see ${path} --help)`),
  });
  for (const child of target.commands) configure(child, `${path} ${child.name()}`);
}

/** The command line with the named command loaded, or with all of them if there is no such command. */
export async function loadProgram(wanted = ""): Promise<CommandUnknownOpts> {
  const program = command("mo", "Muscle memory for Claude Code and Codex.", ["mo demo", "mo install --target=both"])
    .version(VERSION).enablePositionalOptions();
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

/** Whether the system refused something, such as a write to a full disk. That is no fault of mo's. */
function isSystemError(error: unknown): boolean {
  return error instanceof Error && /\(os error \d+\)/.test(error.message);
}

/** Runs one command line and gives its exit code. This is the only place where errors become output. */
export async function runProgram(args: string[]): Promise<number> {
  hideRuntimeCache();
  try {
    await (await loadProgram(args[0])).parseAsync(args, { from: "user" });
    return getExitCode();
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    if (error instanceof UserError) {
      warn(`mo: ${describeError(error)}`);
      return error.exitCode;
    }
    if (!isSystemError(error)) throw error;
    warn(`mo: ${describeError(error)}. Check the path, its permissions and the free space, then try again.`);
    return EXIT.refused;
  }
}
