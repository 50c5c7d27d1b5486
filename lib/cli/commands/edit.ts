import { EXIT } from "../../system/errors.ts";
import { loadLibrary, lookUp } from "../../workflow/library.ts";
import { type CheckedFile, readWorkflowFile } from "../../workflow/read_file.ts";
import { SCHEMA_LINE } from "../../workflow/render.ts";
import { acceptOwnChange, saveWorkflow } from "../../workflow/save.ts";
import { confirm } from "../ask.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { openInEditor } from "../editor.ts";
import { printProblems, shortPath } from "../library_output.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";

/** Edits until the file is valid or the person stops. What they saved always stays. */
async function editAndCheck(path: string, quiet: boolean): Promise<CheckedFile> {
  while (true) {
    await openInEditor(path);
    const checked = readWorkflowFile(path);
    if (quiet) return checked;
    printProblems(checked.problems);
    if (checked.workflow || !isInteractive() || !await confirm("Edit it again?")) return checked;
  }
}

export default projectCommand("edit", "Open a workflow in your editor, then validate it", ["mo edit release"])
  .argument("<name>", "a workflow, or its file; a built-in one is copied first")
  .option("--global", "copy a built-in workflow to your own library, not the project's")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    let found = lookUp(loadLibrary(scope), name);
    if (found.source === "built-in" && "workflow" in found) {
      const copy = saveWorkflow(scope, { name: found.name, text: SCHEMA_LINE + found.text, global: options.global });
      warn(`Copied to ${shortPath(copy)}, which takes the built-in one's place until \`mo remove ${found.name}\`.`);
      found = lookUp(loadLibrary(scope), copy);
    }
    const { path, text, workflow, problems } = await editAndCheck(found.path, options.json ?? false);
    if (workflow && "workflow" in found) acceptOwnChange(scope, found, text);
    if (!workflow) setExitCode(EXIT.refused);
    if (options.json) return printJson({ path, valid: workflow !== undefined, problems });
    print(`${shortPath(path)} is ${workflow ? "valid" : "not valid, so mo skips it until you fix it"}.`);
    const edited = lookUp(loadLibrary(scope), path);
    if (!("workflow" in edited)) return;
    const { trusted, changed } = edited;
    if (!trusted) print("It is still untrusted: `mo trust` accepts it.", "yellow");
    if (changed) print("It has earlier changes that you have not accepted: `mo trust` shows them.", "yellow");
  });
