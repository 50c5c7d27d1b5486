// What `mo step` tells the model.
import { quoteForModel } from "../../system/model_command.ts";
import { oneLine } from "../../text/printable.ts";
import { closingOf } from "../engine/closing.ts";
import { type RunState, stateOf, stepOf } from "../engine/state.ts";
import type { ConversationContext } from "../kinds/kind.ts";
import { kindOf } from "../kinds/kinds.ts";
import { rulesText } from "../step_prompt.ts";
import { stretchOf } from "./stretch.ts";

export interface Handout {
  /** The steps that the text hands out. */
  steps: string[];
  text: string;
}

/** Hosts cut a command's output not far above this. The steps that do not fit are handed out next time. */
const MAX_CHARACTERS = 20_000;

const OPTIONAL = "Optional: do it only if the user's request asks for it. Otherwise pass over it and go on.";

function closingText({ run: { state, files }, inContext }: ConversationContext, mo: string): string {
  const resume = `${mo} step next ${files.id} --resume`;
  if (state.end?.status === "cancelled") {
    return `It is cancelled. Do no more of it. If the user asks to go on: ${resume}`;
  }
  const { failed, from, summarise } = closingOf(state);
  const kept = inContext ? "" : ` Outputs are in ${files.outputs}.`;
  const answer = `${summarise ? "one summary of the outputs" : "the output"} of ${from.join(", ")}`;
  if (failed.length === 0 && from.length === 0) return "It has ended, with no step that the request asked for.";
  if (failed.length === 0) return `It has succeeded. Give the user ${answer} as your answer.${kept}`;
  return [
    "It has failed.",
    ...failed.map((id) => `- ${id}: ${oneLine(stateOf(state, id).error ?? "", 300)}`),
    `Tell the user so${from.length > 0 ? `, with ${answer}` : ""}.${kept} If they ask to try again: ${resume}`,
  ].join("\n");
}

/** One command for the steps in hand, except that each choice among steps side by side needs its own. */
function doneCommands(state: RunState, ids: string[], done: string): string[] {
  const routers = ids.filter((id) => "route" in stepOf(state, id));
  const groups = state.active.size === 1
    ? [ids]
    : [ids.filter((id) => !routers.includes(id)), ...routers.map((id) => [id])];
  return groups.filter((group) => group.length > 0).map((group) =>
    `${done} ${group.map(quoteForModel).join(" ")}${routers.includes(group.at(-1) ?? "") ? " --choice CHOICE" : ""}`
  );
}

function opening({ active }: RunState, count: number): string {
  if (count === 1) return "Do this step.";
  if (active.size === 1) return `Do these ${count} steps in order, stopping at the first that fails.`;
  return `These ${count} steps are independent. Start any agents among them together, so that they run in parallel.`;
}

/** What the model is to do now. `mo` is how it starts mo. */
export function handoutFor(context: ConversationContext, mo: string): Handout {
  const { state, files } = context.run;
  const title = `Run ${files.id} of ${state.setup.workflow.name}.`;
  if (state.end) return { steps: [], text: `${title} ${closingText(context, mo)}` };
  const [steps, sections]: [string[], string[]] = [[], []];
  const rules = rulesText(state.setup.workflow.rules);
  let room = MAX_CHARACTERS - rules.length;
  for (const id of stretchOf(state)) {
    const step = stepOf(state, id);
    const section = [
      `## Step ${id}`,
      step.optional && OPTIONAL,
      kindOf(step).instruct(step, context),
      rulesText(step.rules, " in this step"),
    ].filter(Boolean).join("\n");
    room -= section.length;
    if (room < 0 && steps.length > 0) break;
    steps.push(id);
    sections.push(section);
  }
  const closing = [
    "## Then report, before you answer the user",
    ...doneCommands(state, steps, `${mo} step done ${files.id}`),
    `Name only steps that succeeded. For one that failed, after those: ${mo} step fail ${files.id} STEP`,
    ...steps.some((id) => stepOf(state, id).optional)
      ? [
        `Leave out an optional step that you passed over. If no step follows it above: ${mo} step skip ${files.id} STEP`,
      ]
      : [],
    `To keep a step's output or error for later agents and the run's record, first write it to ${
      context.answers.pathFor("STEP")
    } with your file tool. Put no other text in these commands.`,
  ].join("\n");
  return {
    steps,
    text: [`${title} ${opening(state, steps.length)}`, rules, ...sections, closing].filter(Boolean).join("\n\n"),
  };
}
