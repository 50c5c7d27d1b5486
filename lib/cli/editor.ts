import { describeError, UserError } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import { isAbsolute, isWindows } from "../system/path.ts";
import { findProgram } from "../system/program.ts";
import { userEnvironment } from "../system/runtime_variables.ts";
import { surroundings } from "../system/surroundings.ts";
import { isInteractive } from "./output.ts";

const REMEDY = 'Set VISUAL or EDITOR to a command such as "nano" or "code --wait".';

/** A setting's words. Quotes group them, and a path with spaces needs none if it stands alone. */
function wordsOf(setting: string): string[] {
  if (isAbsolute(setting) && statIfExists(setting.replace(/["|<>*?]/g, "_"))?.isFile) return [setting];
  const words = setting.match(isWindows ? /(?:"[^"]*"|[^\s"])+/g : /(?:"[^"]*"|'[^']*'|\\.|[^\s"'])+/g) ?? [];
  return words.map((word) =>
    isWindows ? word.replaceAll('"', "") : word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3")
  );
}

function editorWords(): string[] {
  const setting = surroundings.env.get("VISUAL")?.trim() || surroundings.env.get("EDITOR")?.trim();
  if (setting) return wordsOf(setting);
  // With nobody at a terminal, an editor that was never asked for would wait for ever.
  if (!isInteractive()) return [];
  if (isWindows) return ["notepad"];
  return ["editor", "nano", "vi"].map((name) => findProgram(name, surroundings.env.toObject())).find(Boolean) ?? [];
}

/** Opens a file in the user's editor and waits until that ends. @throws {UserError} if it is missing or fails. */
export async function openInEditor(path: string): Promise<void> {
  const [program, ...args] = editorWords();
  if (!program) throw new UserError(`Cannot edit "${path}": no editor is set`, { remedy: REMEDY });
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, {
      args: [...args, path],
      cwd: surroundings.cwd(),
      stdin: "inherit",
      clearEnv: true,
      env: userEnvironment(),
    }).spawn();
  } catch (error) {
    throw new UserError(`Cannot start the editor "${program}": ${describeError(error)}`, { remedy: REMEDY });
  }
  const { code } = await child.status;
  if (code === 0) return;
  throw new UserError(`The editor "${program}" ended with code ${code}`, { remedy: `What it saved is in "${path}".` });
}
