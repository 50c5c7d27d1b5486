import { draftFromRun } from "../../brain/draft.ts";
import { viewRun } from "../../brain/listing.ts";
import { isOwnRun } from "../../brain/run.ts";
import { resolve } from "../../system/path.ts";
import { saveWorkflow } from "../../workflow/save.ts";
import { projectCommand, repeated, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";
import { confirmRun } from "./consent.ts";

export const save = projectCommand("save", "Turn the tasks that succeeded in a finished run into a workflow.", [
  "mo brain save --dry-run",
  'mo brain save --name upgrade-deps --trigger "upgrade the dependencies"',
])
  .argument("[run]", "its id, or a part of it; by default, the latest finished run")
  .option("--name <name>", "the workflow's name; by default, taken from the goal")
  .option("--trigger <phrase>", "a phrase that brings it up; repeatable", repeated)
  .option("--global", "save it in your own library, for every project")
  .option("--dry-run", "print the workflow, and write nothing")
  .option("--yes", "save it even though you did not start the run")
  .action(async (id, options) => {
    const [scope, { global }] = [scopeOf(options), options];
    const run = viewRun(scope, { cwd: resolve(options.project ?? "."), name: id, wanted: "finished" });
    const { name, text } = draftFromRun(scope, run, { name: options.name, triggers: options.trigger, global });
    if (options.dryRun) {
      return options.json ? printJson({ run: run.id, name, workflow_path: null, yaml: text }) : print(text.trimEnd());
    }
    if (!await isOwnRun(scope, run)) {
      await confirmRun(options, `You did not start the run ${run.id} here`, text);
    }
    const path = saveWorkflow(scope, { name, text, global });
    if (options.json) return printJson({ run: run.id, name, workflow_path: path, yaml: text });
    print(`Saved the workflow ${name} as ${shortPath(path)}`);
    print(
      `Its steps were written for one occasion, so look them over with \`mo edit ${name}\`. To run it: mo run ${name}`,
    );
  });
