import { UserError } from "../../system/errors.ts";
import { loadLibrary, lookUp } from "../../workflow/library.ts";
import { removeWorkflow } from "../../workflow/save.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";

export default projectCommand("remove", "Remove a workflow, keeping a copy", ["mo remove release"])
  .argument("<name>", "a workflow, or its file")
  .action((name, options) => {
    const scope = scopeOf(options);
    const found = lookUp(loadLibrary(scope), name);
    if (found.source === "built-in") {
      throw new UserError(`Cannot remove "${name}": it is built in`, { remedy: `Run \`mo disable ${name}\` instead.` });
    }
    const copy = removeWorkflow(scope, found);
    if (options.json) printJson({ removed: found.path, copy: copy ?? null });
    else print(`Removed ${shortPath(found.path)}.${copy ? ` A copy is kept in ${copy}.` : ""}`);
  });
