// A model's version of a plain workflow that the user has saved already, as a change to its file.
import type { Learned, Pattern } from "../memory/mod.ts";
import { acceptance } from "../patterns/status.ts";
import { saysRule } from "../rules/sameness.ts";
import { UserError } from "../system/errors.ts";
import { lineEndOf } from "../text/exact_text.ts";
import { stringifyYaml } from "../text/yaml.ts";
import { editYaml, type YamlEdit } from "../text/yaml_edit.ts";
import type { LibraryEntry } from "../workflow/library.ts";
import { additionOf } from "../workflow/rules.ts";
import type { Workflow, WorkflowFile } from "../workflow/workflow.ts";
import { stepList, TEXT } from "./wording.ts";

/** Whether code wrote it, and nobody has changed its description, or added, removed or given a rule to a step. */
function isPlain({ description, composition: { steps } }: Workflow): boolean {
  const [trigger = ""] = /(?<=["「]).*(?=["」])/.exec(description) ?? [];
  const listed = stepList(steps.map(({ id }) => id.replace(/_\d+$/, "")));
  return steps.every(({ rules }) => rules.length === 0) &&
    [TEXT("en"), TEXT("zh")].some((say) =>
      [say.description(trigger, listed), say.descriptionByExamples(listed)].includes(description)
    );
}

/** The workflow that a pattern became, if it is plain and the user has not chosen to keep it so. */
export function plainWorkflowOf(pattern: Pattern, library: LibraryEntry[]): LibraryEntry | undefined {
  const name = !pattern.keptPlain && acceptance(pattern)?.workflow;
  return library.find((entry) =>
    entry.name === name && entry.source !== "built-in" && entry.trusted && isPlain(entry.workflow)
  );
}

/** Whether a model wrote all of a workflow, and not just rules for one. */
export function isWhole({ description, steps }: Learned): boolean {
  return description !== "" && steps.length > 0;
}

/** The workflow of which the pattern holds a better version, if it does. */
export function rewrittenBy(pattern: Pattern, library: LibraryEntry[]): LibraryEntry | undefined {
  return pattern.learned && isWhole(pattern.learned) ? plainWorkflowOf(pattern, library) : undefined;
}

/** The file with a draft's description and steps. It keeps its name, its settings, and every trigger and rule. */
export function rewrittenText(saved: LibraryEntry, draft: WorkflowFile): string {
  const { workflow } = saved;
  const rules = [draft.rules ?? []].flat().map(String).filter((rule) =>
    !workflow.rules.some((text) => saysRule(text, rule))
  );
  const triggers = [draft.triggers].flat().filter((trigger) => !workflow.triggers.includes(String(trigger)));
  const text = editYaml(saved.text, [
    { op: "set", path: ["description"], value: draft.description },
    ...triggers.map((value, at): YamlEdit => ({ op: "insert", path: ["triggers", at], value })),
    { op: "remove", path: ["composition"] },
    { op: "set", path: ["triggers_only"], value: true },
    ...rules.length > 0 ? additionOf(saved, [], rules) : [],
  ]);
  // An edit would put all the steps on one line.
  const steps = `\n${stringifyYaml({ composition: draft.composition })}`.replaceAll("\n", lineEndOf(saved.text));
  if (text) return text.trimEnd() + steps;
  throw new UserError(`Cannot change "${saved.path}" without changing more than its steps and wording`, {
    remedy: `A YAML alias may share them. Change it with \`mo edit ${saved.name}\`.`,
  });
}
