// A command that keeps failing is worth one line in the file that the project's model always reads.
import { countConversations } from "../../drafts/evidence.ts";
import { chronic, type FailingCommand, setupFailures, warningOf } from "../../drafts/failing_commands.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { commonest } from "../../patterns/majority.ts";
import { UserError } from "../../system/errors.ts";
import { exists, readTextIfExists, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { join, relativeInside } from "../../system/path.ts";
import type { Project } from "../../system/project.ts";
import { decodeExact, encodeExact } from "../../text/exact_text.ts";
import { languageOf } from "../../text/language.ts";
import { HOST_NAMES } from "../../turns/turn.ts";
import { allTurns, type History } from "../history.ts";
import { SAY } from "../wording.ts";
import type { Answers } from "./answers.ts";

export interface CommandFinding extends Pick<FailingCommand, "error" | "instead"> {
  key: string;
  command: string;
  conversations: number;
  summary: string;
  /** The line that is offered, and the file that it is for. */
  line: string;
  path: string;
}

function findingOf(failure: FailingCommand, { root }: Project): CommandFinding {
  const { form, error, instead, turns } = failure;
  const command = form.join(" ");
  const conversations = countConversations(turns);
  const host = commonest(turns.map((turn) => turn.host)) ?? HOST_NAMES[0];
  const language = commonest(turns.map(({ prompt }) => languageOf(prompt))) ?? "en";
  return {
    key: `command ${shortHash(command)}`,
    command,
    error,
    instead,
    conversations,
    summary: SAY.health.failingCommand(command, conversations),
    line: `- ${warningOf(failure, language)}`,
    path: join(root, HOSTS[host].settings.instructionFiles.at(-1) ?? ""),
  };
}

/** The commands that keep failing, apart from those that have been answered or that the file already names. */
export function commandFindings(history: History, project: Project, answers: Answers): CommandFinding[] {
  return chronic(setupFailures(allTurns(history))).map((failure) => findingOf(failure, project))
    .filter(({ key, path, command }) => !answers.has(key) && !readTextIfExists(path)?.includes(`\`${command}\` `));
}

/** Appends the line, keeping the file's encoding and line endings. @throws {UserError} if it links out of the project. */
export function addLine({ path, line }: CommandFinding, { root }: Project): void {
  const target = realPath(path);
  if (relativeInside(realPath(root), target) === undefined) {
    throw new UserError(`Cannot add to "${path}": it links out of the project`, { remedy: "Add the line yourself." });
  }
  const file = decodeExact(exists(target) ? Deno.readFileSync(target) : new Uint8Array());
  const end = file.text.includes("\r\n") ? "\r\n" : "\n";
  const text = `${file.text}${file.text === "" || file.text.endsWith("\n") ? "" : end}${line}${end}`;
  const mode = statIfExists(target)?.mode;
  replaceFile(target, encodeExact({ ...file, text }), mode ? { mode: mode & 0o777 } : {});
}
