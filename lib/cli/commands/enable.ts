import { setEnabled } from "../../projects/trust.ts";
import { findWorkflow } from "../../workflow/library.ts";
import { type CommandUnknownOpts, projectCommand, scopeOf } from "../command.ts";
import { print, printJson } from "../output.ts";

function switchCommand(verb: "enable" | "disable", summary: string): CommandUnknownOpts {
  return projectCommand(verb, summary, [`mo ${verb} code-review`, `mo ${verb} code-review --global`])
    .argument("<name>", "a workflow")
    .option("--global", "in every project, not only this one")
    .action((wanted, options) => {
      const scope = scopeOf(options);
      const { name, trusted } = findWorkflow(scope, wanted);
      const change = { enabled: verb === "enable", global: options.global ?? scope.project.isHome };
      setEnabled(scope, name, change);
      if (options.json) return printJson({ name, ...change });
      print(`${name} is ${verb}d in ${change.global ? "every project" : "this project"}.`);
      if (change.enabled && !trusted) print(`It stays off until you run \`mo trust ${name}\`.`, "yellow");
    });
}

export default switchCommand("enable", "Turn a disabled workflow back on");

export const disable = switchCommand("disable", "Turn a workflow off, keeping its file");
