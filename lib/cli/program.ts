import { CommanderError } from "@commander-js/extra-typings";
import { describeError, EXIT, UserError } from "../system/errors.ts";
import { runIn, type Surroundings } from "../system/surroundings.ts";
import { getExitCode, setExitCode } from "./command.ts";
import { forConversation } from "./equivalents.ts";
import { loadProgram } from "./load_program.ts";
import { warn } from "./output.ts";

/** Whether the system refused something, such as a write to a full disk. That is no fault of mo's. */
function isSystemError(error: unknown): boolean {
  return error instanceof Error && /\(os error \d+\)/.test(error.message);
}

/** This is the only place where errors become output. */
async function run(args: string[]): Promise<number> {
  try {
    setExitCode(EXIT.done);
    const program = await loadProgram(...args);
    const misplaced = !program.commands.some((command) => command.name() === args[0]) && forConversation(args);
    if (misplaced) throw misplaced;
    await program.parseAsync(args[0] === "help" ? args.filter((word) => word !== "--all") : args, { from: "user" });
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

/** Runs one command line and gives its exit code. */
export function runProgram(words: string[], given: Surroundings): Promise<number> {
  return runIn(given, () => run(words.length > 0 ? words : ["status"]));
}
