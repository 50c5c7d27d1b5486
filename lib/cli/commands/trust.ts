import { EXIT, UserError } from "../../system/errors.ts";
import { basename } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { acceptCommands, commandsChanged } from "../../workflow/approval.ts";
import { drawWorkflow } from "../../workflow/drawing.ts";
import { type BrokenFile, type LibraryEntry, loadLibrary, lookUp } from "../../workflow/library.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { setTrusted } from "../../workflow/trust.ts";
import { confirm } from "../ask.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";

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

/** Those that can be accepted and have not been. A person at a terminal sees each one and is asked. */
async function accept(scope: Scope, files: ProjectFile[], ask: boolean): Promise<ProjectFile[]> {
  const accepted: ProjectFile[] = [];
  for (const file of files) {
    if (!("workflow" in file)) {
      warn(`Passed over: ${shortPath(file.path)}, ${summariseErrors(file.problems)}`);
      setExitCode(EXIT.refused);
    } else if (!file.trusted || commandsChanged(scope, file)) {
      if (ask) print(`${file.text.trimEnd()}\n\n${drawWorkflow(file.workflow)}\n`);
      if (ask && !await confirm(`Trust ${shortPath(file.path)}?`)) continue;
      acceptCommands(scope, file);
      accepted.push(file);
    }
  }
  return accepted;
}

export default projectCommand("trust", "Accept a project's workflow files, which are inert until then.", [
  "mo trust",
  "mo trust release",
  "mo trust release --revoke",
])
  .argument("[names...]", "the workflows or their files; by default, all that the project has now")
  .option("--yes", "do not ask about each one")
  .option("--revoke", "make them inert again")
  .action(async (names, options) => {
    const scope = scopeOf(options);
    const named = projectFiles(scope, names);
    const ask = names.length === 0 && !options.yes && !options.json && isInteractive();
    const paths = (options.revoke ? named : await accept(scope, named, ask)).map(({ path }) => path);
    setTrusted(scope, paths.map(basename), !options.revoke);
    if (options.json) return printJson({ [options.revoke ? "revoked" : "trusted"]: paths });
    for (const path of paths) print(`${options.revoke ? "No longer trusted:" : "Trusted"} ${shortPath(path)}`);
    if (paths.length === 0) print(named.length ? "Nothing changed." : "This project has no workflow files.");
  });
