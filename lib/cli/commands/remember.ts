import { savedText } from "../../drafts/rules/wording.ts";
import { saveRule, scopeNamed } from "../../rules/edit.ts";
import { Option, projectCommand, scopeOf } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { ruleJson } from "../rule_output.ts";

export default projectCommand("remember", "Save a rule that the model is handed in every conversation", [
  'mo remember "Never push to main."',
  'mo remember --global "Answer in Chinese."',
  'mo remember --shared "Use pnpm, not npm."',
])
  .argument("<text...>", "one sentence that holds its own condition")
  .option("--global", "for every project, not just this one")
  .addOption(new Option("--shared", "for the team, in .mo/rules.yaml").conflicts("global"))
  .action(async (words, options) => {
    const scope = scopeOf(options);
    const addition = await saveRule(scope, words.join(" "), scopeNamed(options));
    const text = await savedText(scope, addition, "en");
    if (!options.json) return print(text);
    printJson(ruleJson(addition.rule));
    if (text.includes("\n")) warn(text);
  });
