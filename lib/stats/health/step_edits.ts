// Adding and removing a workflow's steps, with the links between them kept whole.
import type { YamlEdit } from "../../text/yaml_edit.ts";
import { buildGraph } from "../../workflow/graph.ts";
import type { Step, StepFile } from "../../workflow/workflow.ts";

const STEPS = ["composition", "steps"];

function relink(index: number, ids: string[]): YamlEdit {
  const path = [...STEPS, index, "depends_on"];
  return ids.length > 0 ? { op: "set", path, value: [...new Set(ids)] } : { op: "remove", path };
}

/** Puts a step between those that it comes `after` and whatever waited for them; with none, ahead of all. */
export function insertStep(steps: Step[], step: StepFile, after: string[]): YamlEdit[] {
  const first = buildGraph({ composition: { steps } }).levels[0] ?? [];
  const follows = ({ id, depends_on }: Step): boolean =>
    after.length === 0 ? first.includes(id) : !after.includes(id) && depends_on.some((one) => after.includes(one));
  const at = steps.findLastIndex(({ id }) => after.includes(id)) + 1;
  return [
    ...steps.flatMap((other, i) =>
      follows(other) ? [relink(i, [...other.depends_on.filter((id) => !after.includes(id)), String(step.id)])] : []
    ),
    { op: "insert", path: [...STEPS, at], value: { ...step, ...(after.length > 0 && { depends_on: after }) } },
  ];
}

/** Takes a step out. Those that waited for it wait for what it waited for. */
export function removeStep(steps: Step[], id: string): YamlEdit[] {
  const at = steps.findIndex((step) => step.id === id);
  const inherited = (ids: string[]): string[] => ids.flatMap((one) => one === id ? steps[at]?.depends_on ?? [] : one);
  return [
    ...steps.flatMap(({ depends_on }, i) => depends_on.includes(id) ? [relink(i, inherited(depends_on))] : []),
    { op: "remove", path: [...STEPS, at] },
  ];
}

export function replaceCommand(steps: Step[], id: string, cmd: string): YamlEdit[] {
  return [{ op: "set", path: [...STEPS, steps.findIndex((step) => step.id === id), "params", "cmd"], value: cmd }];
}
