import { EXIT, UserError } from "../../system/errors.ts";
import { basename, join } from "../../system/path.ts";
import { isSetAside, yamlFilesIn } from "../../workflow/folders.ts";
import { clashProblem, existingFolder, readLibraryFiles, type SourcedFile } from "../../workflow/library.ts";
import { rank } from "../../workflow/precedence.ts";
import type { Problem } from "../../workflow/problem.ts";
import { type CheckedFile, readWorkflowFile } from "../../workflow/read_file.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { printProblems, shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";

function readFolder(dir: string): SourcedFile[] {
  const folder = existingFolder(dir);
  const files = yamlFilesIn(folder).map((name) => readWorkflowFile(join(folder, name)));
  if (files.length) return files.map((file) => ({ ...file, source: "user" }));
  throw new UserError(`Cannot validate "${dir}": it holds no .yaml or .yml file`, { remedy: "Check the path." });
}

/** The files, with an error added to each whose name another of its source has. */
function withClashes(files: SourcedFile[]): CheckedFile[] {
  const named = files.flatMap(({ path, source, workflow }) =>
    workflow && !isSetAside(basename(path)) ? [{ path, source, name: workflow.name }] : []
  );
  const clashes = new Map(rank(named).clashes.map(({ loser, message }) => [loser.path, message]));
  return files.map((file) => {
    const message = clashes.get(file.path);
    return message ? { ...file, problems: [clashProblem(file.path, message), ...file.problems] } : file;
  });
}

function isSound(problems: Problem[]): boolean {
  return problems.every(({ severity }) => severity !== "error");
}

export default projectCommand("validate", "Look for mistakes in workflow files", [
  "mo validate",
  "mo validate .mo/workflows/release.yaml",
])
  .argument("[files...]", "the files to check; by default, every workflow")
  .option("--workflows-dir <dir>", "check every YAML file in this folder")
  .option("--quiet", "leave out the problems")
  .action((paths, options) => {
    const folder = options.workflowsDir === undefined ? undefined : readFolder(options.workflowsDir);
    const library = folder ?? (paths.length ? [] : readLibraryFiles(scopeOf(options)));
    const files = [...paths.map(readWorkflowFile), ...withClashes(library)]
      .map(({ path, workflow, problems }) => ({
        path,
        name: workflow?.name ?? null,
        valid: isSound(problems),
        problems,
      }));
    const passed = files.filter(({ valid }) => valid).length;
    if (passed < files.length) setExitCode(EXIT.refused);
    if (options.json) return printJson({ passed, total: files.length, files });
    for (const { path, valid, problems } of files) {
      print(`[${valid ? "PASS" : "FAIL"}] ${shortPath(path)}`, valid ? "green" : "red");
      if (!options.quiet) printProblems(problems);
    }
    print(`Result: ${passed}/${files.length} workflows valid`);
  });
