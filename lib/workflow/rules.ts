// A workflow's own rules, changed in the person's own words and with no model.
import { ruleId } from "../rules/rule.ts";
import { overlaps } from "../rules/sameness.ts";
import { ruleFrom } from "../rules/sentence.ts";
import { usageError, UserError } from "../system/errors.ts";
import { asObject } from "../system/json.ts";
import { whileLocked } from "../system/lock.ts";
import type { Scope } from "../system/project.ts";
import type { Language } from "../text/language.ts";
import { suggest } from "../text/spelling.ts";
import { wording } from "../text/wording.ts";
import { parseYaml, type YamlPath } from "../text/yaml.ts";
import { editYaml, type YamlEdit } from "../text/yaml_edit.ts";
import { type LibraryEntry, loadLibrary, lookUp, usable } from "./library.ts";
import { SCHEMA_LINE } from "./render.ts";
import { changeWorkflow, type Placement, saveWorkflow } from "./save.ts";
import { validateWorkflow } from "./validator.ts";
import type { Standing } from "./versions.ts";
import type { Workflow } from "./workflow.ts";

export interface RuleOptions extends Placement {
  /** The rule to add, or "remove" and the number of one. Without it they are only listed. */
  text: string | undefined;
  /** The step that it is for. By default it is for them all. */
  step?: string | undefined;
}

export interface RuleChange extends Standing {
  name: string;
  path: string;
  rule: string;
  /** `copied`: a starter was copied to hold it. `known`: the workflow had it already. */
  outcome: "added" | "copied" | "known" | "removed" | "listed";
  /** The rules to show beside it, by their numbers: those that share most of its words, or all. */
  others: { number: number; rule: string }[];
}

const TEXT = wording({
  added: (name: string, path: string, rule: string) => `Added to ${name} (${path}): ${rule}`,
  copied: (name: string, path: string, rule: string) =>
    `Copied the built-in workflow "${name}" to ${path}, which now replaces it, and added: ${rule}`,
  known: (name: string, _: string, rule: string) => `${name} has that rule already: ${rule}`,
  removed: (name: string, path: string, rule: string) => `Removed from ${name} (${path}): ${rule}`,
  listed: (name: string) => `The rules of ${name}. \`mo rule ${name} remove NUMBER\` removes one.`,
  none: (name: string) => `${name} has no rules. \`mo rule ${name} "TEXT"\` adds one.`,
  similar: (name: string, number: number, rule: string) =>
    `  This similar rule still applies: ${rule}\n  To remove it: mo rule ${name} remove ${number}`,
  untrusted: "The file is still untrusted, and stays off until `mo trust` accepts it.",
  changed: "The file has other changes that you have not accepted. `mo trust` shows them.",
}, {
  added: (name, path, rule) => `已为 ${name}（${path}）添加规则：${rule}`,
  copied: (name, path, rule) => `已把内置工作流 ${name} 复制到 ${path} 并取代它，添加了规则：${rule}`,
  known: (name, _, rule) => `${name} 已经有这条规则：${rule}`,
  removed: (name, path, rule) => `已从 ${name}（${path}）删除规则：${rule}`,
  listed: (name) => `${name} 的规则。可用 \`mo rule ${name} remove 编号\` 删除。`,
  none: (name) => `${name} 还没有规则。可用 \`mo rule ${name} "规则"\` 添加。`,
  similar: (name, number, rule) => `  这条相似的规则仍然生效：${rule}\n  要删除它：mo rule ${name} remove ${number}`,
  untrusted: "该文件尚未信任，运行 `mo trust` 之后才会生效。",
  changed: "该文件还有你尚未接受的其他改动，运行 `mo trust` 可查看。",
});

export function describeChange(
  { name, path, rule, outcome, others, trusted, changed }: RuleChange,
  language: Language,
): string {
  const say = TEXT(language);
  if (outcome === "listed") {
    return others.length > 0
      ? [say.listed(name), ...others.map(({ number, rule }) => `  ${number}  ${rule}`)].join("\n")
      : say.none(name);
  }
  return [
    say[outcome](name, path, rule),
    ...others.map(({ number, rule }) => say.similar(name, number, rule)),
    !trusted && say.untrusted,
    changed && say.changed,
  ].filter(Boolean).join("\n");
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

function writtenRules({ path, text }: LibraryEntry, at: YamlPath): unknown {
  return asObject(at.reduce((value, key) => Object(value)[key], parseYaml(text, path))).rules;
}

/** The edits that add rules to the mapping at this place: the workflow's own, or a step's. */
export function additionOf(entry: LibraryEntry, at: YamlPath, rules: string[]): YamlEdit[] {
  const written = writtenRules(entry, at);
  // A lone value stays, as the list's first item.
  if (!Array.isArray(written)) return [{ op: "set", path: [...at, "rules"], value: [written ?? [], rules].flat() }];
  return rules.map((value, n) => ({ op: "insert", path: [...at, "rules", written.length + n], value }));
}

/** The workflow's own rules and then its steps', numbered from 1, each with the mapping that it is in. */
function numberedRules(
  { rules, composition }: Workflow,
): { number: number; rule: string; at: YamlPath; index: number }[] {
  const holders = [
    { at: [], rules },
    ...composition.steps.map(({ rules }, n) => ({ at: ["composition", "steps", n], rules })),
  ];
  return holders.flatMap(({ at, rules }) => rules.map((rule, index) => ({ rule, at, index })))
    .map((one, n) => ({ ...one, number: n + 1 }));
}

function removalOf(entry: LibraryEntry, number: number): { rule: string; edits: YamlEdit[] } {
  const { rule, at, index } = numberedRules(entry.workflow)[number - 1] ?? {};
  if (rule === undefined || !at || index === undefined) {
    throw new UserError(`Cannot remove rule ${number} of ${entry.name}: there is no such rule`, {
      remedy: `\`mo rule ${entry.name}\` lists them.`,
    });
  }
  const written = writtenRules(entry, at);
  const isLast = !Array.isArray(written) || written.length === 1;
  return { rule, edits: [{ op: "remove", path: [...at, "rules", ...isLast ? [] : [index]] }] };
}

/** Writes the edits to the workflow's file, or to a copy of a starter. Gives that file and its workflow. */
function save(
  scope: Scope,
  entry: LibraryEntry,
  edits: YamlEdit[],
  { global }: Placement,
): { path: string; workflow: Workflow } {
  const { name, path, text, source } = entry;
  const edited = editYaml(text, edits);
  const workflow = edited && validateWorkflow(edited, path).workflow;
  if (!edited || !workflow) {
    throw new UserError(`Cannot change the rule in "${path}" without changing more than that`, {
      remedy: `A YAML alias may share its rules. Change it with \`mo edit ${name}\`.`,
      known: ["ruleShared", path, name],
    });
  }
  if (source === "built-in") {
    return { path: saveWorkflow(scope, { name, text: SCHEMA_LINE + edited, global }), workflow };
  }
  changeWorkflow(scope, entry, edited);
  return { path, workflow };
}

function change(scope: Scope, entry: LibraryEntry, { text, step, global }: RuleOptions): RuleChange {
  const { name, path, trusted, changed, source } = entry;
  const file = { name, path, trusted, changed };
  if (global && source === "project") {
    throw usageError(
      `Cannot use --global here: ${name} is this project's own file`,
      "Leave it out, or use `mo remember --global` for a rule that holds in every project.",
    );
  }
  const shown = (workflow: Workflow): RuleChange["others"] =>
    numberedRules(workflow).map(({ number, rule }) => ({ number, rule }));
  if (text === undefined) return { ...file, rule: "", outcome: "listed", others: shown(entry.workflow) };
  const [, number] = /^remove (\d+)\.?$/.exec(text) ?? [];
  if (number) {
    const { rule, edits } = removalOf(entry, Number(number));
    return { ...file, path: save(scope, entry, edits, { global }).path, rule, outcome: "removed", others: [] };
  }
  const [rule, { at, rules }] = [ruleFrom(text), holderOf(entry, step)];
  if ([...entry.workflow.rules, ...rules].some((known) => ruleId(known) === ruleId(rule))) {
    return { ...file, rule, outcome: "known", others: [] };
  }
  const saved = save(scope, entry, additionOf(entry, at, [rule]), { global });
  const others = shown(saved.workflow).filter((other) => other.rule !== rule && overlaps(other.rule, rule));
  return { ...file, path: saved.path, rule, outcome: source === "built-in" ? "copied" : "added", others };
}

/** Adds, removes or lists rules, leaving the rest of the file as it is. A starter is copied first. @throws {UserError} */
export function changeRules(scope: Scope, name: string, options: RuleOptions): Promise<RuleChange> {
  return whileLocked(scope.home, "workflows.lock", () => change(scope, workflowToChange(scope, name), options));
}
