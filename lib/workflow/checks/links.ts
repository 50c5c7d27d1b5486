import { asString } from "../../system/json.ts";
import { suggest } from "../../text/spelling.ts";
import type { YamlPath } from "../../text/yaml.ts";
import { ancestorsOf, type Graph, nodeOf } from "../graph.ts";
import { error, type UnplacedProblem, warning } from "../problem.ts";
import { placeholdersIn } from "../template.ts";
import type { Sketch } from "./sketch.ts";

/** Comparing spellings is slow, and a file may have thousands of steps. */
const MAX_COMPARED = 300;

function unknownStep(graph: Graph, path: YamlPath, claim: string, id: string): UnplacedProblem {
  const ids = [...graph.nodes.keys()].slice(0, MAX_COMPARED);
  return error(path, `${claim} "${id}", which does not exist`, suggest(id, ids, "Add that step."));
}

/** Every step that this one names exists, and fallbacks stand apart from the flow. */
export function* checkLinks(graph: Graph, step: Sketch): Generator<UnplacedProblem> {
  const { id, path } = step;
  const links = [
    ...step.depends_on.map((to, i) => ({ to, verb: "depends on", at: [...path, "depends_on", i] })),
    ...step.route.map(({ to }, i) => ({ to, verb: "routes to", at: [...path, "route", i, "to"] })),
  ];
  for (const { to, verb, at } of links.filter(({ to }) => to)) {
    const owner = graph.nodes.get(to)?.owners[0];
    if (!graph.nodes.has(to)) yield unknownStep(graph, at, `Step "${id}" ${verb}`, to);
    else if (owner !== undefined && owner !== to) {
      const message = `Step "${id}" ${verb} "${to}", which is a fallback and runs only after a failure`;
      yield error(at, message, `Remove this link, or give "${owner}" another on_failure step.`);
    }
  }
  if (step.on_failure && !graph.nodes.has(step.on_failure)) {
    yield unknownStep(graph, [...path, "on_failure"], `Step "${id}" falls back on`, step.on_failure);
  }
  if (!graph.nodes.get(id)?.owners.some((owner) => owner !== id)) return;
  if (step.route.length) {
    yield error([...path, "route"], `The fallback "${id}" cannot route: a run ends with it`, "Use another kind.");
  }
  if (step.depends_on.length) {
    const message = `The fallback "${id}" runs after a failure, whatever it depends on`;
    yield warning([...path, "depends_on"], message, 'Remove "depends_on": a fallback is given every output.');
  }
}

/** A prompt uses only outputs that exist by the time it is sent. */
export function* checkPrompt(graph: Graph, { id, path, raw }: Sketch): Generator<UnplacedProblem> {
  const at = [...path, "prompt"];
  const node = graph.nodes.get(id);
  let ancestors: Set<string> | undefined;
  for (const found of placeholdersIn(asString(raw.prompt))) {
    if (found.type === "other" && /^(?:inputs?|steps?)\b/i.test(found.inside)) {
      yield warning(at, `${found.text} will not be filled in`, "Write {{input}} or {{steps.ID.output}}.");
    }
    if (found.type !== "output" || !node) continue;
    if (!graph.nodes.has(found.step)) {
      const unknown = unknownStep(graph, at, `Step "${id}" uses the output of`, found.step);
      const remedy = "If it is to be filled in, name a step of this workflow.";
      yield found.isCode ? warning(at, `${found.text} names no step, so it stays as text`, remedy) : unknown;
    } else if (!node.owners.length && !node.dependencies.includes(found.step)) {
      const before = ancestors ??= ancestorsOf(graph, id);
      const loopsBack = nodeOf(graph, found.step).loopRoutes.some(({ to }) => to === id || before.has(to));
      if (before.has(found.step) || loopsBack) continue;
      const message = `Step "${id}" uses the output of "${found.step}" without waiting for it`;
      yield error(at, message, `Add "${found.step}" to its depends_on, or remove ${found.text}.`);
    }
  }
}
