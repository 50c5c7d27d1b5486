import assert from "node:assert/strict";
import { stringifyYaml } from "../../lib/text/yaml.ts";
import { validateWorkflow } from "../../lib/workflow/validator.ts";

export function step(id, depends_on = [], more = {}) {
  return { id, kind: "generate", prompt: `Do ${id}`, depends_on, ...more };
}

/** A classify step, given the step that each choice leads to. */
export function router(id, depends_on, targets) {
  const route = Object.entries(targets).map(([when, to]) => ({ when, to }));
  return step(id, depends_on, { kind: "classify", output_choices: Object.keys(targets), route });
}

export function yamlOf(steps, more = {}) {
  return stringifyYaml({
    name: "sample",
    description: "A sample",
    triggers: ["sample"],
    ...more,
    composition: { steps },
  });
}

export function named(name, more = {}) {
  return yamlOf([step("work")], { name, ...more });
}

export function valid(text) {
  const { workflow, problems } = validateWorkflow(text, "sample.yaml");
  assert.deepEqual(problems, []);
  return workflow;
}

export function scopeIn(box, root = box.project) {
  return { home: box.moHome, project: { id: "one", identity: "one", name: "one", root, isHome: false } };
}
