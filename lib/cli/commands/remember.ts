import { checkNews, savedText } from "../../drafts/rules/wording.ts";
import { hooksLacking } from "../../install/doctor/approval.ts";
import { saveRule, scopeNamed, setCheck } from "../../rules/edit.ts";
import { backTestText, checkOption, parseCheck, tryCheck } from "../checks.ts";
import { Option, projectCommand, scopeOf } from "../command.ts";
import { forConversation } from "../equivalents.ts";
import { print, printJson, warn } from "../output.ts";
import { ruleJson } from "../rule_output.ts";

export default projectCommand("remember", "Save a rule that holds in every conversation", [
  'mo remember "Never push to main."',
  'mo remember --global "Answer in Chinese."',
  'mo remember "Test before you commit." --check "{before: git commit, needs: test}"',
  'mo remember --shared "Use pnpm, not npm."',
])
  .argument("[text...]", "one sentence that says what to do, and when")
  .option("--global", "for every project, not just this one")
  .addOption(new Option("--shared", "for the team, in .mo/rules.yaml").conflicts("global"))
  .addOption(checkOption())
  .action(async (words, options) => {
    if (words.length === 0) throw forConversation(["remember"]);
    const scope = scopeOf(options);
    const check = options.check === undefined ? undefined : parseCheck(options.check);
    const tried = check !== undefined && await tryCheck(scope, check);
    const addition = await saveRule(scope, words.join(" "), scopeNamed(options));
    const rule = tried ? await setCheck(scope, addition.rule, check) : addition.rule;
    const news = tried ? [backTestText(check, tried), checkNews(rule, "en"), ...await hooksLacking(scope)] : [];
    const text = [await savedText(scope, addition, "en"), ...news].join("\n");
    if (!options.json) return print(text);
    printJson(ruleJson(rule));
    if (text.includes("\n")) warn(text);
  });
