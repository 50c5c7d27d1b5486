import { addRule, describeAddition } from "../../workflow/rules.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";

export default projectCommand("rule", "Add a rule to a workflow, so that you need not say it again.", [
  'mo rule release "Never tag on a Friday."',
  'mo rule release --step notes "Write them in English."',
])
  .argument("<name>", "a workflow, or its file; a built-in one is copied first")
  .argument("<text...>", "the rule, in your words")
  .option("--step <id>", "make it a rule of this step alone")
  .option("--global", "copy a built-in workflow to your own library, not the project's")
  .action(async (name, words, options) => {
    const addition = await addRule(scopeOf(options), name, { ...options, text: words.join(" ") });
    if (options.json) printJson(addition);
    else print(describeAddition({ ...addition, path: shortPath(addition.path) }, "en"));
  });
