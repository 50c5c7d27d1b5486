// A check that the user gives on the command line, and what it would have stopped.
import { type BackTest, backTest } from "../checks/back_test.ts";
import { everyTurn, type Invocation } from "../memory/mod.ts";
import { loadRuleHistory } from "../drafts/rules/proposals.ts";
import { type Check, EXAMPLES, readCheck, unknownProgram } from "../rules/check.ts";
import { EXIT, UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/program.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import { formatColumns, plural } from "../text/columns.ts";
import { oneLine } from "../text/printable.ts";
import { parseYaml } from "../text/yaml.ts";
import { inline } from "../text/yaml_edit.ts";
import { YamlError } from "../text/yaml_error.ts";
import { SCRIPT_FILE } from "../turns/shell/programs.ts";
import { isSubject, isVerb } from "../turns/verbs.ts";
import { Option } from "./command.ts";
import { warn } from "./output.ts";

type TriedCheck = BackTest & { check: Check };

const MAX_LISTED = 15;

export const checkOption = (): Option<"--check <yaml>"> =>
  new Option("--check <yaml>", `a check that enforces the rule, such as "${EXAMPLES.never}"`);

function unsound(fault: string): UserError {
  return new UserError(`Cannot use that check, since ${fault}`, {
    remedy: "Nothing was changed.",
    exitCode: EXIT.refused,
  });
}

/** The data of `--check`, with or without its braces. @throws {UserError} if it is no YAML. */
export function parseCheck(yaml: string): unknown {
  try {
    return parseYaml(/^\s*\{|\n/.test(yaml.trim()) ? yaml : `{${yaml}}`, "--check");
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const reason = error.reason.replace(/\.$/, "");
    throw unsound(`it is not YAML (${reason}). Quote a glob, or a text with a colon, as in ${EXAMPLES.after}`);
  }
}

function isAtHand(program: string, { project: { root } }: Scope, turns: Invocation[]): boolean {
  const folders = ["", "node_modules/.bin", ".venv/bin", "vendor/bin", "bin"];
  return SCRIPT_FILE.test(program) || /[\\/]/.test(program) ||
    folders.some((folder) => exists(join(root, folder, program))) ||
    findProgram(program, surroundings.env.toObject()) !== undefined ||
    turns.some(({ calls }) => calls.some(({ commandLine }) => commandLine?.split(/[\s;&|()]+/).includes(program)));
}

/** A program that is nowhere to be seen is a slip, unless it is given a subcommand as programs are. */
function vetPrograms({ form, subjects }: Check, scope: Scope, turns: Invocation[]): void {
  for (const subject of subjects) {
    const program = unknownProgram(subject);
    if (!program || isAtHand(program, scope, turns)) continue;
    const fault = `"${program}" is not an action that mo knows, nor a program that is installed or was ever run here`;
    if (!subject.split(" ").slice(1).some((word) => isVerb(word) || isSubject(word))) {
      throw unsound(`${fault}. If you do mean it, add it with \`mo rules edit\`. For example: ${EXAMPLES[form]}`);
    }
    warn(`mo: ${fault}. Check its spelling.`);
  }
}

/** Tries a check on the project's history. @throws {UserError} with an example, if it makes no sense. */
export async function tryCheck(scope: Scope, written: unknown): Promise<TriedCheck> {
  const check = readCheck(written);
  if (typeof check === "string") throw unsound(check);
  const turns = everyTurn(await loadRuleHistory(scope));
  vetPrograms(check, scope, turns);
  const absolute = check.path.find((glob) => `/${glob}`.startsWith(`${scope.project.root}/`));
  if (absolute) {
    throw unsound(`"path" starts from the project's root, and not from the disk's. For example: ${EXAMPLES.after}`);
  }
  return { ...await backTest(check, turns, scope.project.root), check };
}

/** What a check does, in words. */
function meaningOf({ form, subjects, needs, ...limits }: Check): string {
  const listed = (items: string[], joint = " or "): string => items.map((item) => `"${item}"`).join(joint);
  const leads = { with: "with", without: "without", branch: "on the branch", path: "in" };
  const narrowing = Object.entries(leads).flatMap(([key, lead]) => {
    const items = limits[key as keyof typeof leads];
    return items.length > 0 ? `${lead} ${listed(items)}` : [];
  });
  const [call, needed] = [[listed(subjects), ...narrowing].join(" "), listed(needs, " and ")];
  if (form === "after") return `After ${call}, the model is sent back once if it ends its reply without ${needed}.`;
  const unless = form === "before" ? `, unless ${needed} ran first` : "";
  return `It stops ${call}${unless}. You can still let a call through.`;
}

function resultText({ check, stops: { length }, conversations }: TriedCheck): string {
  if (conversations === 0) return "There is no past conversation to try it on. `mo review` reads yours.";
  const done = check.form === "after"
    ? `sent the model back ${plural(length, "time")}, after:`
    : `stopped ${plural(length, "call")}:`;
  const result = length > 0 ? `it would have ${done}` : "mo saw no call that breaks it.";
  return `In ${plural(conversations, "past conversation")}, ${result}`;
}

export function backTestText(written: unknown, tried: TriedCheck): string {
  const { check, stops, untried } = tried;
  const rows = stops.slice(-MAX_LISTED).map((stop) => [`  ${stop.timestamp.slice(0, 10)}`, oneLine(stop.call, 100)]);
  return [
    `Check: ${inline(written)}`,
    meaningOf(check),
    resultText(tried),
    stops.length > MAX_LISTED &&
    `  … ${stops.length - MAX_LISTED} earlier, which \`mo rules enforce ID --dry-run --json\` lists`,
    formatColumns(rows),
    untried > 0 && `${plural(untried, "conversation")} could not be tried, since the transcript is gone.`,
  ].filter(Boolean).join("\n");
}
