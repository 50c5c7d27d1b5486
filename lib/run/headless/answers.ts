import { usageError, UserError } from "../../system/errors.ts";
import { isObject, type JsonObject, parseJson } from "../../system/json.ts";
import { oneLine } from "../../text/printable.ts";
import { suggest } from "../../text/spelling.ts";
import type { InputStep } from "../../workflow/steps.ts";
import type { Workflow } from "../../workflow/workflow.ts";
import { fieldsOf, readAnswer } from "../kinds/input.ts";
import { questionOf } from "../kinds/kinds.ts";
import type { StepOutcome } from "../run.ts";

function refusal(about: string, problem: string, remedy: string): UserError {
  return usageError(`Cannot use --answer ${oneLine(about, 80)}: ${problem}`, remedy);
}

function parseFlag(flag: string, questions: InputStep[]): { question: InputStep; values: JsonObject } {
  const [, id, field, value = ""] = /^([^=.]+)(?:\.([^=]+))?=([^]*)$/.exec(flag) ?? [];
  if (!id) throw refusal(flag, "it names no step", "Write STEP=VALUE or STEP.FIELD=VALUE.");
  const question = questions.find((step) => step.id === id);
  if (!question) {
    const ids = questions.map((step) => step.id);
    const known = ids.length > 0 ? `The input steps are ${ids.join(", ")}.` : "This workflow asks nothing.";
    throw refusal(id, "there is no such input step", suggest(id, ids, known));
  }
  const parsed = field === undefined ? parseJson(value) : undefined;
  return { question, values: isObject(parsed) ? parsed : { [field ?? fieldsOf(question)[0][0]]: value } };
}

/**
 * Each step's answers, in the order that it will be given them, from `STEP=CHOICE`, `STEP=JSON` and `STEP.FIELD=VALUE`.
 * A field that is given again starts the step's next answer, for its next time round a loop.
 * @throws {UserError} for any answer that its step would not take.
 */
export function parseAnswers(workflow: Workflow, flags: string[]): Map<string, StepOutcome[]> {
  const questions = workflow.composition.steps.flatMap((step) => questionOf(step) ?? []);
  const given = new Map<InputStep, JsonObject[]>();
  for (const { question, values } of flags.map((flag) => parseFlag(flag, questions))) {
    const answers = given.get(question) ?? [];
    const latest = answers.at(-1);
    if (!latest || Object.keys(values).some((field) => Object.hasOwn(latest, field))) answers.push(values);
    else Object.assign(latest, values);
    given.set(question, answers);
  }
  const check = (question: InputStep, values: JsonObject): StepOutcome => {
    const answer = readAnswer(question, values);
    if ("fault" in answer) throw refusal(question.id, answer.fault, "Correct it; nothing has been run.");
    return answer;
  };
  return new Map([...given].map(([question, answers]) => [question.id, answers.map((it) => check(question, it))]));
}
