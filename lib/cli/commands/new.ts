import { saveWorkflow } from "../../workflow/save.ts";
import { scaffoldWorkflow } from "../../workflow/render.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";

export default projectCommand("new", "Start a workflow from the template", [
  "mo new release",
  "mo new standup --global",
])
  .argument("<name>", "its name, in kebab-case")
  .option("--global", "put it in your own library, for every project")
  .action((name, options) => {
    const path = saveWorkflow(scopeOf(options), { name, text: scaffoldWorkflow(name), global: options.global });
    if (options.json) printJson({ name, workflow_path: path });
    else print(`Wrote ${shortPath(path)}. Fill it in with \`mo edit ${name}\`.`);
  });
