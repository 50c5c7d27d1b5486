// The first release passed over these keys as unknown ones, so a valid file may use them for anything. A value that
// does not fit is read in the obvious way, or ignored with a warning. It never makes the file invalid.
import * as v from "valibot";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { YamlPath } from "../../text/yaml.ts";
import { flag } from "../fields.ts";
import { type UnplacedProblem, warning } from "../problem.ts";
import { TOOL_STEP } from "../steps.ts";
import { WORKFLOW } from "../workflow.ts";
import { shapeErrors } from "./shape.ts";
import { sketchStep } from "./sketch.ts";

const OF_WORKFLOW = v.pick(WORKFLOW, ["rules", "context", "strict", "stepped"]);
const OF_STEP = v.pick(TOOL_STEP, ["rules", "optional"]);
const OF_TOOL_STEP = v.pick(TOOL_STEP, ["rules", "optional", "folder"]);

/** Ends the warning about a value that has no effect. */
export const IGNORED = ", so it is ignored";

function* dropUnfit(schema: v.GenericSchema, holder: JsonObject, at: YamlPath): Generator<UnplacedProblem> {
  const findings = [...shapeErrors(v.safeParse(schema, holder).issues ?? [])];
  for (const { path, message, suggestion } of findings) {
    yield warning([...at, ...path], message + IGNORED, suggestion);
  }
  for (const [key, found] of Map.groupBy(findings, ({ path }) => String(path[0]))) {
    const [value, unfit] = [holder[key], new Set(found.map(({ path }) => path[1]))];
    if (Array.isArray(value) && !unfit.has(undefined)) holder[key] = value.filter((_, i) => !unfit.has(i));
    else delete holder[key];
  }
}

function listIfAlone(holder: JsonObject, key: string): void {
  if (typeof holder[key] === "string") holder[key] = [holder[key]];
}

/** Only a step that the run can do without is optional. */
function* dropNeeded(steps: unknown[]): Generator<UnplacedProblem> {
  const sketches = steps.map(sketchStep);
  const fallbacks = new Set(sketches.map(({ on_failure: id }) => id));
  for (const { id, path, raw, route } of sketches) {
    if (!v.parse(v.fallback(flag, false), raw.optional) || !(route.length > 0 || (id && fallbacks.has(id)))) continue;
    delete raw.optional;
    const at = [...path, "optional"];
    yield route.length > 0
      ? warning(at, `Step "${id}" chooses a route, so it cannot be optional`, "Give it a choice that leads past it.")
      : warning(at, `The fallback "${id}" cannot be optional: a failure starts it`, 'Remove "optional".');
  }
}

/** Leaves only fitting values under these keys of a file's data and its steps, and says what it took out. */
export function* mendLaterKeys(data: JsonObject, steps: unknown[]): Generator<UnplacedProblem> {
  for (const key of ["rules", "context"]) listIfAlone(data, key);
  yield* dropUnfit(OF_WORKFLOW, data, []);
  for (const [i, step] of steps.entries()) {
    if (!isObject(step)) continue;
    listIfAlone(step, "rules");
    yield* dropUnfit(step.kind === "tool" ? OF_TOOL_STEP : OF_STEP, step, ["composition", "steps", i]);
  }
  yield* dropNeeded(steps);
}
