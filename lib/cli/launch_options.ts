// What `mo run` and `mo brain` both take.
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { TOKENS_PER_USD } from "../run/spend.ts";
import { describeError, usageError, UserError } from "../system/errors.ts";
import { decodeText, EncodingError, located } from "../system/files.ts";
import { surroundings } from "../system/surroundings.ts";
import { HOST_NAMES } from "../turns/turn.ts";
import { Option, positiveNumber } from "./command.ts";

export const HOST_OPTION = new Option("--host <host>", "the host to launch; by default, one that is installed")
  .choices(HOST_NAMES);

export const MAX_COST_OPTION = new Option(
  "--max-cost <usd>",
  `cap the whole run; on Codex a dollar stands for ${TOKENS_PER_USD} tokens`,
).argParser(positiveNumber);

export const BRAIN_MODEL_OPTION = new Option(
  "--brain-model <model>",
  "the brain's model in this run; by default, the setting brain_model",
).argParser((text) => {
  if (/^\S+$/.test(text)) return text;
  throw new InvalidArgumentError("Give a model's name, such as opus.");
});

/** The task or goal, from the command line or else from the file that `--task-file` or `--goal-file` names. */
export async function readAssignment(what: "task" | "goal", words: string[], file?: string): Promise<string> {
  if (file === undefined) return words.join(" ");
  if (words.length > 0) {
    throw usageError(`Cannot take a ${what} from both the command line and --${what}-file`, "Give one.");
  }
  return await readTextArgument(file, `--${what}-file`);
}

/** The text of the file that a flag names. `-` is standard input. */
export async function readTextArgument(file: string, flag: string): Promise<string> {
  try {
    const bytes = file === "-"
      ? await new Response(surroundings.stdin.readable).arrayBuffer()
      : Deno.readFileSync(located(file));
    return decodeText(new Uint8Array(bytes), file, { strict: true });
  } catch (error) {
    if (error instanceof EncodingError) throw error;
    throw new UserError(`Cannot read "${file}": ${describeError(error).replace(/: \w+ '.*$/, "")}`, {
      remedy: `Give ${flag} a file that you may read.`,
      cause: error,
    });
  }
}
