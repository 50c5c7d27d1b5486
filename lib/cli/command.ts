import { Command, type CommandUnknownOpts, InvalidArgumentError } from "@commander-js/extra-typings";
import { findProject, rememberProject } from "../projects/known_projects.ts";
import { DamageError } from "../system/damage.ts";
import { describeError, EXIT, type ExitCode, usageError } from "../system/errors.ts";
import { exists, statIfExists } from "../system/files.ts";
import { moHome } from "../system/home.ts";
import type { Project, Scope } from "../system/project.ts";
import { warn } from "./output.ts";

export { Argument, Command, Option } from "@commander-js/extra-typings";
export type { CommandUnknownOpts } from "@commander-js/extra-typings";

let exitCode: ExitCode = EXIT.done;

/** Ends the command with this code once it has finished, for an answer that is negative but no error. */
export function setExitCode(code: ExitCode): void {
  exitCode = code;
}

export function getExitCode(): ExitCode {
  return exitCode;
}

/** A command with a summary and the examples that its help shows. */
export function command(name: string, summary: string, examples: [string, ...string[]]): Command {
  return new Command(name).description(summary)
    .addHelpText("after", `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((e) => `  ${e}`).join("\n")}`);
}

/** Commands that a model runs, which write only inside the project, and those that set up, check or clear mo's home. */
const LEAVE_HOME_ALONE = ["step", "match", "show", "list", "validate", "install", "uninstall", "doctor"];

/** Notes where the project is, unless that would be the first thing in mo's home. */
function noteProject(acting: CommandUnknownOpts): Project | undefined {
  const { project: named, dryRun } = acting.opts();
  const isExempt = [acting, acting.parent].some((it) => LEAVE_HOME_ALONE.includes(it?.name() ?? ""));
  const folder = typeof named === "string" ? named : ".";
  const home = moHome();
  if (isExempt || dryRun || !exists(home)) return undefined;
  const project = findProject(folder, home);
  rememberProject({ home, project });
  return project;
}

/** A command that acts on a project, with `--project` and `--json`. */
export function projectCommand(
  ...args: Parameters<typeof command>
): Command<[], { project?: string; json?: true }> {
  return command(...args)
    .option("--project <dir>", "act on the project in this folder")
    .option("--json", "print JSON")
    .hook("preAction", (_, acting) => {
      const damage = noteProject(acting)?.damage;
      // The command may be acting on the wrong project, which matters most to one that erases.
      if (damage) warn(`mo: ${describeError(new DamageError(damage))}`);
    })
    .hook("postAction", (_, acting) => void noteProject(acting));
}

/** mo's home and the project that `--project` or the working directory names. */
export function scopeOf({ project }: { project?: string }): Scope {
  if (project !== undefined && !statIfExists(project)?.isDirectory) {
    throw usageError(`Cannot use the project "${project}": no such folder`, "Give --project a folder that exists.");
  }
  return { home: moHome(), project: findProject(project ?? ".") };
}

/** Parses a flag's value as a whole number, 1 or more. */
export function positiveInteger(text: string): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

/** Parses the number by which a routine is listed. */
export function routineNumber(text: string): number {
  if (/^#?0*[1-9]\d{0,14}$/.test(text)) return Number(text.replace("#", ""));
  throw new InvalidArgumentError("Give a routine's number, as `mo routines` lists it.");
}

/** The routine that an argument or `--pattern-id` names. @throws {UserError} if they name two. */
export function oneRoutine(argument: number | undefined, flag: number | undefined): number | undefined {
  if (argument === undefined || flag === undefined || argument === flag) return argument ?? flag;
  throw usageError(`Cannot use both ${argument} and --pattern-id ${flag}`, "Leave one out, to name one routine.");
}

/** Parses a flag's value as a number above zero. */
export function positiveNumber(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

/** Parses a flag's value as a day, `YYYY-MM-DD`, and gives it back. */
export function day(text: string): string {
  const time = Date.parse(text);
  if (!Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === text) return text;
  throw new InvalidArgumentError("Give a date as YYYY-MM-DD.");
}

/** Collects the values of a flag that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
