import * as v from "valibot";
import { asArray, asNumber, asObject, isObject } from "../system/json.ts";
import { byteLength } from "../text/bytes.ts";
import { oneLine } from "../text/printable.ts";
import { readYaml, type YamlDocument } from "../text/yaml.ts";
import { YamlError } from "../text/yaml_error.ts";
import { checkCycles, checkReach } from "./checks/flow.ts";
import { mendLaterKeys } from "./checks/later_keys.ts";
import { checkLinks, checkPrompt } from "./checks/links.ts";
import { shapeErrors, strayKeys } from "./checks/shape.ts";
import { sketchStep, wordOf } from "./checks/sketch.ts";
import { visibleData } from "./checks/unseen.ts";
import { checkChoices, checkCommand, checkIds, checkName, checkSpelling } from "./checks/values.ts";
import { buildGraph } from "./graph.ts";
import { error, fileError, type Problem, type UnplacedProblem } from "./problem.ts";
import { WORKFLOW, type Workflow, WORKFLOW_VERSION } from "./workflow.ts";

export interface Validation {
  /** Present if no problem is an error. */
  workflow?: Workflow;
  /** In the order of their places in the file. */
  problems: Problem[];
}

/** Past these a workflow is refused. The limits on nesting and aliases are in lib/text. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_STEPS = 5000;
const MAX_YAML_TOKENS = 400_000;

/** The most problems reported for one file. */
const MAX_PROBLEMS = 100;

/** In a file with more values than this, gathering every fault of shape could take hundreds of megabytes. */
const ITEMS_FOR_FULL_REPORT = 20_000;

function stepsIn(data: unknown): unknown[] {
  return asArray(asObject(asObject(data).composition).steps);
}

/** A key with nothing after it counts as left out. */
function dropEmptyKeys(data: unknown): void {
  for (const mapping of [data, ...stepsIn(data)].filter(isObject)) {
    for (const [key, value] of Object.entries(mapping)) if (value === null) delete mapping[key];
  }
}

function countItems(data: unknown): number {
  const children = Array.isArray(data) ? data : Object.values(asObject(data));
  return children.reduce((sum: number, child) => sum + countItems(child), 1);
}

/** A reason to look no further. */
function refusalOf(data: unknown): UnplacedProblem | undefined {
  const version = asNumber(asObject(data).version);
  if (!isObject(data)) {
    const message = data === null ? "The file is empty" : "A workflow must be a mapping of keys to values";
    return error([], message, "`mo new NAME` writes one to start from.");
  }
  if (Number.isInteger(version) && version > WORKFLOW_VERSION) {
    const message = `The file has format version ${version}, and this mo reads up to ${WORKFLOW_VERSION}`;
    return error(["version"], message, "Update mo.");
  }
  if (stepsIn(data).length <= MAX_STEPS) return undefined;
  return error(["composition", "steps"], `There are more than ${MAX_STEPS} steps`, "Split the workflow.");
}

function* checkAll(
  data: unknown,
  issues: readonly v.BaseIssue<unknown>[],
  isSound: () => boolean,
): Generator<UnplacedProblem> {
  const steps = stepsIn(data).map(sketchStep);
  const graph = buildGraph({ composition: { steps: steps.filter(({ id }) => id) } });
  yield* shapeErrors(issues);
  yield* checkName(wordOf(asObject(data).name));
  yield* checkIds(steps);
  yield* checkCycles(graph);
  for (const step of steps) {
    yield* checkLinks(graph, step);
    yield* checkChoices(step);
    yield* checkPrompt(graph, step);
    yield* checkCommand(step);
    yield* checkSpelling(step);
  }
  yield* strayKeys(WORKFLOW, data);
  if (isSound()) yield* checkReach(graph);
}

function check(written: unknown): { workflow?: Workflow; findings: UnplacedProblem[] } {
  const refusal = refusalOf(written);
  if (refusal) return { findings: [refusal] };
  const errors: UnplacedProblem[] = [];
  const warnings: UnplacedProblem[] = [];
  function report(finding: UnplacedProblem): void {
    const kept = finding.severity === "error" ? errors : warnings;
    if (kept.length < MAX_PROBLEMS) kept.push(finding);
  }
  dropEmptyKeys(written);
  const data = visibleData(written, report);
  for (const finding of mendLaterKeys(asObject(data), stepsIn(data))) report(finding);
  const parsed = v.safeParse(WORKFLOW, data, { abortEarly: countItems(data) > ITEMS_FOR_FULL_REPORT });
  for (const finding of checkAll(data, parsed.issues ?? [], () => errors.length === 0)) {
    report(finding);
    if (errors.length === MAX_PROBLEMS) break;
  }
  const findings = [...errors, ...warnings].slice(0, MAX_PROBLEMS);
  return parsed.success && errors.length === 0 ? { workflow: parsed.output, findings } : { findings };
}

/** The problem with a file that is past the size limit. */
export function tooLarge(fileName: string): Problem {
  return fileError(fileName, `The file is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB`, "Split the workflow.");
}

/** Reads a workflow's text and reports everything that is wrong with it. It does not throw for any text. */
export function validateWorkflow(text: string, fileName: string): Validation {
  if (text.length > MAX_FILE_BYTES || byteLength(text) > MAX_FILE_BYTES) {
    return { problems: [tooLarge(fileName)] };
  }
  let document: YamlDocument;
  try {
    document = readYaml(text, fileName, { maxTokens: MAX_YAML_TOKENS, keepSpelling: true });
  } catch (fault) {
    if (!(fault instanceof YamlError)) throw fault;
    const problem = fileError(fileName, `Cannot read the YAML: ${oneLine(fault.reason, 200)}`, fault.remedy ?? "");
    return { problems: [{ ...problem, ...fault.position }] };
  }
  const { findings, ...result } = check(document.value);
  const problems = findings.map(({ severity, path, part, message, suggestion }): Problem => ({
    severity,
    file: fileName,
    ...document.locate(path, part),
    message: oneLine(message, 300),
    suggestion: oneLine(suggestion, 300),
  }));
  return { ...result, problems: problems.sort((a, b) => a.line - b.line || a.column - b.column) };
}
