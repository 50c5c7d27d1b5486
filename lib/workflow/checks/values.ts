import { asString, isObject } from "../../system/json.ts";
import { closestName, suggest } from "../../text/spelling.ts";
import { nameFault, tidyName } from "../name.ts";
import { error, type UnplacedProblem, warning } from "../problem.ts";
import { AGENT_TYPES, commandTool, MODELS } from "../steps.ts";
import { placeholdersIn } from "../template.ts";
import type { Sketch } from "./sketch.ts";

export function* checkName(name: string): Generator<UnplacedProblem> {
  if (!name) return;
  const [fault, tidy] = [nameFault(name), tidyName(name, "-")];
  if (fault) yield error(["name"], `"${name}" cannot be a name: ${fault}`, `Use "${tidy}".`);
  else if (tidy !== name) yield warning(["name"], `The name "${name}" is not kebab-case`, `Use "${tidy}".`);
}

export function* checkIds(steps: Sketch[]): Generator<UnplacedProblem> {
  const seen = new Set<string>();
  for (const { id, path } of steps.filter(({ id }) => id)) {
    const fault = nameFault(id);
    if (fault) yield error([...path, "id"], `"${id}" cannot be an id: ${fault}`, `Use "${tidyName(id, "_")}".`);
    // Ids name a run's files, and many file systems ignore letter case.
    if (seen.has(id.toLowerCase())) yield error([...path, "id"], `The id "${id}" is a duplicate`, "Rename one step.");
    seen.add(id.toLowerCase());
  }
}

/** Every choice has exactly one route, and every route a choice. */
export function* checkChoices({ id, path, raw, route, decision }: Sketch): Generator<UnplacedProblem> {
  if (!decision && raw.kind === "input") {
    const remedy = 'Add a field such as "decision: {type: enum, choices: [yes, no]}" under "schema".';
    yield error(path, `Step "${id}" has no choices to route on`, remedy);
  }
  if (!decision?.choices.length || route.length === 0) return;
  const choices = new Set(decision.choices);
  const near = decision.choices.slice(0, 20);
  const routed = new Set<string>();
  for (const [i, { when }] of route.entries()) {
    const at = [...path, "route", i, "when"];
    if (when && routed.has(when)) yield error(at, `Step "${id}" has two routes for "${when}"`, "Remove one.");
    else if (when && !choices.has(when)) {
      yield warning(at, `"${when}" is not a choice of step "${id}"`, suggest(when, near, "Add it to the choices."));
    }
    routed.add(when);
  }
  for (const [i, choice] of decision.choices.entries()) {
    if (!choice || routed.has(choice)) continue;
    const remedy = `Add "- {when: ${choice}, to: STEP}" under "route".`;
    yield error([...decision.path, i], `The choice "${choice}" of step "${id}" has no route`, remedy);
  }
}

export function* checkCommand({ id, path, raw }: Sketch): Generator<UnplacedProblem> {
  if (raw.kind !== "tool" || !commandTool(asString(raw.tool)) || !isObject(raw.params)) return;
  const cmd = asString(raw.params.cmd);
  if (!cmd.trim()) {
    const remedy = "cmd" in raw.params ? "Put the command in quotes." : 'Add "cmd: COMMAND" under "params".';
    yield error([...path, "params", "cmd"], `Step "${id}" needs its command as text in "params.cmd"`, remedy);
  }
  const spliced = placeholdersIn(cmd).find(({ type }) => type !== "other");
  if (!spliced) return;
  const remedy = spliced.type === "input"
    ? "Read the environment variable MO_INPUT instead."
    : "Use an agent step, or pass the value in a file.";
  yield error([...path, "params", "cmd"], `${spliced.text} is never filled in inside a command`, remedy);
}

/** Any agent or model may exist on the user's host, so only a near miss of a known one is worth a word. */
export function* checkSpelling({ path, raw }: Sketch): Generator<UnplacedProblem> {
  for (const [key, known] of [["agent_type", AGENT_TYPES], ["model", MODELS]] as const) {
    const typed = asString(raw[key]);
    const meant = typed && !known.includes(typed) && closestName(typed, known);
    if (meant) yield warning([...path, key], `"${typed}" is not a known ${key}`, `Did you mean "${meant}"?`);
  }
}
