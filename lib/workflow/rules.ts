// Adding a rule to a workflow, in the person's own words and with no model.
import { EXIT, UserError } from "../system/errors.ts";
import { makePrivateFolder } from "../system/files.ts";
import { asObject } from "../system/json.ts";
import { acquireLock } from "../system/lock.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { fold } from "../text/fold.ts";
import type { Language } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { suggest } from "../text/spelling.ts";
import { wording } from "../text/wording.ts";
import { parseYaml, type YamlPath } from "../text/yaml.ts";
import { editYaml, type YamlEdit } from "../text/yaml_edit.ts";
import { type LibraryEntry, loadLibrary, lookUp, usable } from "./library.ts";
import { SCHEMA_LINE } from "./render.ts";
import { changeWorkflow, type Placement, saveWorkflow } from "./save.ts";
import { validateWorkflow } from "./validator.ts";
import type { Standing } from "./versions.ts";

/** Every rule is paid for each time that the workflow is used. */
const MAX_RULE_LENGTH = 1000;
const LOCK_WAIT_MS = 60_000;

export interface RuleOptions extends Placement {
  text: string;
  /** The step that it is for. By default it is for them all. */
  step?: string | undefined;
}

export interface Addition extends Standing {
  name: string;
  path: string;
  rule: string;
  /** `copied`: a starter was copied to hold it. `known`: the workflow had it already. */
  outcome: "added" | "copied" | "known";
}

const TEXT = wording({
  added: (name: string, path: string, rule: string) => `Added to ${name} (${path}): ${rule}`,
  copied: (name: string, path: string, rule: string) =>
    `Copied the starter ${name} to ${path}, which takes its place, and added: ${rule}`,
  known: (name: string, _: string, rule: string) => `${name} has that rule already: ${rule}`,
  untrusted: "The file is still untrusted, and stays off until `mo trust` accepts it.",
  changed: "The file has other changes that you have not accepted. `mo trust` shows them.",
}, {
  added: (name, path, rule) => `已为 ${name}（${path}）添加规则：${rule}`,
  copied: (name, path, rule) => `已把内置工作流 ${name} 复制到 ${path} 并取代它，添加了规则：${rule}`,
  known: (name, _, rule) => `${name} 已经有这条规则：${rule}`,
  untrusted: "该文件尚未信任，运行 `mo trust` 之后才会生效。",
  changed: "该文件还有你尚未接受的其他改动，运行 `mo trust` 可查看。",
});

export function describeAddition(
  { name, path, rule, outcome, trusted, changed }: Addition,
  language: Language,
): string {
  const say = TEXT(language);
  return [say[outcome](name, path, rule), !trusted && say.untrusted, changed && say.changed].filter(Boolean).join("\n");
}

/** The words on one line, without quotes around the whole. @throws {UserError} if they cannot be written to a file. */
function ruleFrom(words: string): string {
  const rule = oneLine(words, Infinity).replace(/^"([^"]*)"$|^“([^“”]*)”$|^'([^']*)'$/, "$1$2$3").trim();
  if (!rule || rule.length > MAX_RULE_LENGTH) {
    throw new UserError(`Cannot add the rule: it is ${rule ? `over ${MAX_RULE_LENGTH} characters` : "empty"}`, {
      remedy: 'Say it in a sentence or two, such as "Never force-push."',
      known: ["ruleLength", MAX_RULE_LENGTH],
      exitCode: EXIT.usage,
    });
  }
  if (redact(rule) === rule) return rule;
  throw new UserError("Cannot add the rule: it seems to hold a secret, and workflows are shared and sent to models", {
    remedy: "Name the variable or file that holds the value instead. If it is no secret, add it with `mo edit`.",
    known: ["ruleSecret"],
  });
}

function isSameRule(one: string, other: string): boolean {
  const plain = (rule: string): string => fold(rule).replace(/\s+/g, " ").replace(/[ .。!]+$/, "").trim();
  return plain(one) === plain(other);
}

/** The one in force, unless a nearer file of that name is broken: a rule put elsewhere would be lost once it is mended. */
function workflowToChange(scope: Scope, name: string): LibraryEntry {
  const library = loadLibrary(scope);
  const nearest = usable(lookUp(library, name));
  return library.entries.find((entry) => entry.name === name) ?? nearest;
}

/** The mapping that the rule goes in, and the rules that it has. */
function holderOf({ name, workflow }: LibraryEntry, id: string | undefined): { at: YamlPath; rules: string[] } {
  if (id === undefined) return { at: [], rules: workflow.rules };
  const { steps } = workflow.composition;
  const step = steps.find((step) => step.id === id);
  if (step) return { at: ["composition", "steps", steps.indexOf(step)], rules: step.rules };
  const ids = steps.map((step) => step.id);
  throw new UserError(`Cannot find the step "${id}" in ${name}`, {
    remedy: suggest(id, ids, `\`mo show ${name}\` lists its steps.`),
  });
}

/** The edits that add rules to the mapping at this place: the workflow's own, or a step's. */
export function additionOf({ path, text }: LibraryEntry, at: YamlPath, rules: string[]): YamlEdit[] {
  const written = asObject(at.reduce((value, key) => Object(value)[key], parseYaml(text, path))).rules;
  // A lone value stays, as the list's first item.
  if (!Array.isArray(written)) return [{ op: "set", path: [...at, "rules"], value: [written ?? [], rules].flat() }];
  return rules.map((value, n) => ({ op: "insert", path: [...at, "rules", written.length + n], value }));
}

function withRule(entry: LibraryEntry, at: YamlPath, rule: string): string {
  const { name, path, text } = entry;
  const edited = editYaml(text, additionOf(entry, at, [rule]));
  if (edited !== undefined && validateWorkflow(edited, path).workflow) return edited;
  throw new UserError(`Cannot add the rule to "${path}" without changing more than that`, {
    remedy: `A YAML alias may share its rules. Add it with \`mo edit ${name}\`.`,
    known: ["ruleShared", path, name],
  });
}

/** Adds a rule, leaving the rest of the file as it is. A starter is copied first. @throws {UserError} */
export async function addRule(scope: Scope, name: string, { text, step, global }: RuleOptions): Promise<Addition> {
  const rule = ruleFrom(text);
  makePrivateFolder(scope.home);
  const lock = await acquireLock(join(scope.home, "workflows.lock"), LOCK_WAIT_MS);
  try {
    const entry = workflowToChange(scope, name);
    const { at, rules } = holderOf(entry, step);
    const addition = { name: entry.name, path: entry.path, trusted: entry.trusted, changed: entry.changed, rule };
    if ([...entry.workflow.rules, ...rules].some((known) => isSameRule(known, rule))) {
      return { ...addition, outcome: "known" };
    }
    const edited = withRule(entry, at, rule);
    if (entry.source === "built-in") {
      const path = saveWorkflow(scope, { name: entry.name, text: SCHEMA_LINE + edited, global });
      return { ...addition, path, outcome: "copied" };
    }
    changeWorkflow(scope, entry, edited);
    return { ...addition, outcome: "added" };
  } finally {
    lock.close();
  }
}
