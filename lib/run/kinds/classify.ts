import type { ClassifyStep } from "../../workflow/steps.ts";
import { promptFor } from "../step_prompt.ts";
import { choiceIn, matchChoice } from "./choice.ts";
import { DEFAULT_MODEL, type Reading, type StepKind } from "./kind.ts";

function answerFor({ output_choices: choices }: ClassifyStep, choice: string | undefined, output: string): Reading {
  if (choice !== undefined) return { ok: true, choice, output: output || choice };
  return { fault: `The answer named none of the choices: ${choices.join(", ")}` };
}

export const CLASSIFY: StepKind<ClassifyStep> = {
  needsHost: () => true,
  work: {
    perform(step, { run, callModel }) {
      const request = `End your answer with a line of its own, "Choice: X", where X is exactly one of: ${
        step.output_choices.join(", ")
      }`;
      return callModel(
        { prompt: `${promptFor(run, step.id, step.prompt)}\n\n${request}`, access: "read", model: DEFAULT_MODEL },
        (answer) => answerFor(step, choiceIn(answer, step.output_choices), answer),
      );
    },
  },
  instruct: ({ id, prompt, output_choices: choices }, { run, inContext }) =>
    `Decide this yourself. Change nothing. CHOICE is one of: ${choices.join(", ")}\n${
      promptFor(run, id, prompt, { inContext })
    }`,
  accept: (step, { choice, text }) =>
    answerFor(
      step,
      choice === undefined ? choiceIn(text, step.output_choices) : matchChoice(choice, step.output_choices),
      text,
    ),
};
