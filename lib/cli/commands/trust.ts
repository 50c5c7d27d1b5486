import { revokeTrust } from "../../projects/trust.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { basename } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { type BrokenFile, type LibraryEntry, loadLibrary, lookUp } from "../../workflow/library.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { acceptVersion } from "../../workflow/versions.ts";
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
      remedy: "To stop it being offered, use `mo disable`.",
    });
  });
}

interface Options {
  yes?: true;
  json?: true;
  /** Whether the user named the files, which is a yes to one that they have yet to trust. */
  named: boolean;
}

/** Shows each file that is new or changed, and accepts the text that was shown. A person at a terminal is asked. */
async function accept(scope: Scope, files: ProjectFile[], { yes, json, named }: Options): Promise<Map<string, string>> {
  const changes = new Map<string, string>();
  for (const file of files) {
    if (!("workflow" in file)) {
      warn(`Passed over: ${shortPath(file.path)}, ${summariseErrors(file.problems)}`);
      setExitCode(EXIT.refused);
      continue;
    }
    const { path, text, workflow, trusted, changed } = file;
    if (!trusted || changed) {
      const change = diffSinceAccepted(scope, basename(path), text);
      if (!json) {
        print(`${shortPath(path)} ${changed ? "has changed since you accepted it" : "is new to you"}:`, "bold");
        print(`\n${consentText(workflow, change)}\n`);
      }
      const asks = (changed || !named) && !yes && !json && isInteractive();
      if (asks && !await confirm(`Trust ${shortPath(path)}?`)) continue;
      changes.set(path, change ?? "");
    }
    acceptVersion(scope, basename(path), text);
  }
  return changes;
}

export default projectCommand("trust", "Read and accept a project's workflow files, or the changes to them.", [
  "mo trust",
  "mo trust release",
  "mo trust release --revoke",
])
  .argument("[names...]", "the workflows or their files; by default, all that the project has now")
  .option("--yes", "do not ask about each one")
  .option("--revoke", "make them inert again")
  .action(async (names, options) => {
    const scope = scopeOf(options);
    const files = projectFiles(scope, names);
    const changes = options.revoke ? undefined : await accept(scope, files, { ...options, named: names.length > 0 });
    const paths = changes ? [...changes.keys()] : files.map(({ path }) => path);
    if (!changes) revokeTrust(scope, paths.map(basename));
    if (options.json) {
      return printJson(changes ? { trusted: paths, diffs: Object.fromEntries(changes) } : { revoked: paths });
    }
    for (const path of paths) print(`${changes ? "Trusted" : "No longer trusted:"} ${shortPath(path)}`);
    if (paths.length === 0) print(files.length ? "Nothing changed." : "This project has no workflow files.");
  });
