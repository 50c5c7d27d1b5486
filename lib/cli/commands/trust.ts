import { acceptVersion } from "../../projects/accepted.ts";
import { readTrust, revokeTrust } from "../../projects/trust.ts";
import { acceptedText, readRules, rulesIn } from "../../rules/file.ts";
import { rulesPath, SHARED_FILE } from "../../rules/rule.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { exists, realPath } from "../../system/files.ts";
import { basename, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { inline } from "../../text/yaml_edit.ts";
import { type BrokenFile, type LibraryEntry, loadLibrary, lookUp } from "../../workflow/library.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { confirm } from "../ask.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";
import { consentText, diffSinceAccepted } from "../workflow_consent.ts";

type ProjectFile = LibraryEntry | BrokenFile;

/** The project's files of these names, or all of them. */
function projectFiles(scope: Scope, names: string[]): ProjectFile[] {
  const library = loadLibrary(scope);
  if (names.length === 0) return [...library.entries, ...library.broken].filter(({ source }) => source === "project");
  return names.map((name) => {
    const found = lookUp(library, name);
    if (found.source === "project") return found;
    throw new UserError(`Cannot change the trust in "${name}": only a project's files need it`, {
      remedy: "To turn it off, use `mo disable`.",
    });
  });
}

interface Options {
  yes?: true;
  json?: true;
  /** Whether the user named the files, which is a yes to one that they have yet to trust. */
  named: boolean;
}

/** Shows what a new or changed file holds, and tells whether to accept it. A person at a terminal is asked. */
async function isAgreed(
  path: string,
  shown: string,
  changed: boolean,
  { yes, json, named }: Options,
): Promise<boolean> {
  if (json) return true;
  print(`${shortPath(path)} ${changed ? "has changed since you accepted it" : "is new to you"}:`, "bold");
  print(`\n${shown}\n`);
  const asks = (changed || !named) && !yes && isInteractive();
  return !asks || await confirm(`Trust ${shortPath(path)}?`);
}

/** Shows each file that is new or changed, and accepts the text that was shown. */
async function accept(scope: Scope, files: ProjectFile[], options: Options): Promise<Map<string, string>> {
  const changes = new Map<string, string>();
  for (const file of files) {
    if (!("workflow" in file)) {
      warn(`Skipped: ${shortPath(file.path)}, ${summariseErrors(file.problems)}`);
      setExitCode(EXIT.refused);
      continue;
    }
    const { path, text, workflow, trusted, changed } = file;
    if (!trusted || changed) {
      const change = diffSinceAccepted(scope, basename(path), text);
      if (!await isAgreed(path, consentText(workflow, change), changed, options)) continue;
      changes.set(path, change ?? "");
    }
    acceptVersion(scope, basename(path), text);
  }
  return changes;
}

/** The same for the shared rules. Gives the change, if it was accepted. */
async function acceptRules(scope: Scope, path: string, options: Options): Promise<string | undefined> {
  const read = readRules(path, "shared");
  const before = acceptedText(scope, read.text);
  for (const { line, message } of read.faults) warn(`Skipped: ${shortPath(path)}, line ${line}: ${message}`);
  if (read.faults.length > 0) setExitCode(EXIT.refused);
  if (!read.items || !exists(path) || before === read.text) return undefined;
  const change = diffSinceAccepted(scope, SHARED_FILE, read.text, basename(path));
  const shown = change ??
    rulesIn(read).map(({ text, check }) => `- ${text}${check === undefined ? "" : `\n  check: ${inline(check)}`}`).join(
      "\n",
    );
  if (!await isAgreed(path, shown, before !== undefined, options)) return undefined;
  acceptVersion(scope, SHARED_FILE, read.text);
  return change ?? "";
}

/** The shared rules file, if there is one, and the names that stand for it. A workflow called "rules" comes first. */
function sharedRules(scope: Scope, names: string[]): { path: string; named: string[] } | undefined {
  const path = rulesPath(scope, "shared");
  if (!path || !(exists(path) || (names.length > 0 && readTrust(scope).files.has(SHARED_FILE)))) return undefined;
  const isTaken = loadLibrary(scope).entries.some(({ name }) => name === "rules");
  const named = names.filter((name) =>
    realPath(resolve(name)) === realPath(path) || (!isTaken && /^rules(?:\.yaml)?$/.test(name))
  );
  return names.length === 0 || named.length > 0 ? { path, named } : undefined;
}

export default projectCommand(
  "trust",
  "Read and accept a project's workflows and shared rules",
  [
    "mo trust",
    "mo trust release",
    "mo trust rules",
    "mo trust release --revoke",
  ],
)
  .argument("[names...]", 'the workflows, their files or "rules"; by default, all that the project has now')
  .option("--yes", "do not ask about each one")
  .option("--revoke", "stop trusting them, which turns them off")
  .action(async (names, options) => {
    const scope = scopeOf(options);
    const [rules, asking] = [sharedRules(scope, names), { ...options, named: names.length > 0 }];
    const others = names.filter((name) => !rules?.named.includes(name));
    const files = others.length > 0 || names.length === 0 ? projectFiles(scope, others) : [];
    const changes = options.revoke ? undefined : await accept(scope, files, asking);
    const change = changes && rules && await acceptRules(scope, rules.path, asking);
    if (rules && change !== undefined) changes?.set(rules.path, change);
    const paths = changes ? [...changes.keys()] : [...files, ...rules ? [rules] : []].map(({ path }) => path);
    if (!changes) revokeTrust(scope, paths.map((path) => path === rules?.path ? SHARED_FILE : basename(path)));
    if (options.json) {
      return printJson(changes ? { trusted: paths, diffs: Object.fromEntries(changes) } : { revoked: paths });
    }
    for (const path of paths) print(`${changes ? "Trusted" : "No longer trusted:"} ${shortPath(path)}`);
    if (paths.length === 0) print(files.length || rules ? "Nothing changed." : "This project has no workflow files.");
  });
