import { EXIT } from "../../system/errors.ts";
import { loadLibrary, lookUp } from "../../workflow/library.ts";
import { type CheckedFile, readWorkflowFile } from "../../workflow/read_file.ts";
import { SCHEMA_LINE } from "../../workflow/render.ts";
import { saveWorkflow } from "../../workflow/save.ts";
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

export default projectCommand("edit", "Open a workflow in your editor, then check it.", ["mo edit release"])
  .argument("<name>", "a workflow, or its file; a built-in one is copied first")
  .option("--global", "copy a built-in workflow to your own library, not the project's")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    const found = lookUp(loadLibrary(scope), name);
    let { path } = found;
    if (found.source === "built-in" && "workflow" in found) {
      path = saveWorkflow(scope, { name: found.name, text: SCHEMA_LINE + found.text, global: options.global });
      warn(`Copied to ${shortPath(path)}, which takes the built-in one's place until \`mo remove ${found.name}\`.`);
    }
    const { workflow, problems } = await editAndCheck(path, options.json ?? false);
    if (!workflow) setExitCode(EXIT.refused);
    if (options.json) return printJson({ path, valid: workflow !== undefined, problems });
    print(`${shortPath(path)} is ${workflow ? "valid" : "not valid, and is passed over until it is"}.`);
    if ("trusted" in found && !found.trusted) print("It is still untrusted: `mo trust` accepts it.", "yellow");
  });
