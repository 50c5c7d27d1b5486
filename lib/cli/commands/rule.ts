import { savedText } from "../../drafts/rules/wording.ts";
import { saveRule, scopeNamed } from "../../rules/edit.ts";
import { basename } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { closestName } from "../../text/spelling.ts";
import { withoutEnding } from "../../workflow/folders.ts";
import { loadLibrary } from "../../workflow/library.ts";
import { changeRules, describeChange } from "../../workflow/rules.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson } from "../output.ts";
import { ruleJson } from "../rule_output.ts";

/** Whether the words are all one sentence, with no workflow's name before it, not even a mistyped one. */
function namesNoWorkflow(scope: Scope, first: string, rest: string[]): boolean {
  if (/^\w+(?:[-_]\w+)+$|\.ya?ml$/i.test(first)) return false;
  const { entries, broken } = loadLibrary(scope);
  const names = [...entries.map(({ name }) => name), ...broken.map(({ path }) => withoutEnding(basename(path)))];
  if (names.includes(first)) return false;
  return rest.length === 0
    ? !/^[\w-]+$/.test(first)
    : rest.length > 1 && !closestName(first, names) && rest[0] !== "remove";
}

/** `NAME: TEXT`, as it is typed in a conversation, means the same as `NAME TEXT`. */
function withoutColon(scope: Scope, first: string, rest: string[]): [name: string, words: string[]] {
  const [, name, text] = /^([^\s:：]+)[:：]\s*([^]*)$/.exec(first) ?? [];
  const isWorkflow = name && loadLibrary(scope).entries.some((entry) => entry.name === name);
  return isWorkflow ? [name, text ? [text, ...rest] : rest] : [first, rest];
}

export default projectCommand("rule", "Add a rule to one workflow, list its rules, or remove one", [
  'mo rule release "Never tag on a Friday."',
  'mo rule release --step notes "Write them in English."',
  "mo rule release",
  "mo rule release remove 2",
])
  .argument("<name>", "a workflow, or its file; a built-in one is copied first")
  .argument("[text...]", 'the rule, in your words; or "remove" and its number')
  .option("--step <id>", "make it a rule of this step alone")
  .option("--global", "copy a built-in workflow to your own library, not the project's")
  .action(async (first, rest, options) => {
    const scope = scopeOf(options);
    const [name, words] = withoutColon(scope, first, rest);
    if (options.step === undefined && namesNoWorkflow(scope, name, words)) {
      const addition = await saveRule(scope, [name, ...words].join(" "), scopeNamed(options));
      return options.json ? printJson(ruleJson(addition.rule)) : print(await savedText(scope, addition, "en"));
    }
    const change = await changeRules(scope, name, { ...options, text: words.length > 0 ? words.join(" ") : undefined });
    if (options.json) printJson(change);
    else print(describeChange({ ...change, path: shortPath(change.path) }, "en"));
  });
