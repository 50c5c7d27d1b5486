// A draft on one screen: when it comes back, its rules and its steps.
import { checkedWorkflow, type Draft, type Proposal } from "../../drafts/draft.ts";
import { backTest } from "../../drafts/preview.ts";
import { TEXT } from "../../drafts/wording.ts";
import { switchesCheckOff } from "../../checks/waivers.ts";
import { clipToWidth } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { stepSummary } from "../../workflow/step_labels.ts";
import type { Size } from "../output.ts";

/** A rule or a step at three lengths. Only `short` leaves out something that would be saved. */
type Item = Record<"roomy" | "whole" | "short", string[]>;

export interface DraftScreen {
  text: string;
  /** False if any of a rule or a step had to be left out. */
  isWhole: boolean;
}

const whole = (text: string): string => oneLine(text, Infinity);

/** The draft in at most so many rows, as far as its title and its last lines allow. */
export async function draftScreen(
  draft: Draft,
  proposal: Proposal,
  { rows, columns }: Size,
): Promise<DraftScreen> {
  const { wrap } = await import("../ask_widgets.ts");
  const { saved, routine, view: { invocations, language } } = proposal;
  const [say, workflow] = [TEXT(language), checkedWorkflow(draft)];
  const wrapped = (text: string, first = ""): string[] => wrap(whole(text), first).split("\n");
  const clipped = (text: string, first = ""): string => clipToWidth(first + whole(text), columns - 1);

  const rules = workflow.rules.map((text): Item => {
    const quote = routine.rules.find((rule) => rule.text === text)?.quotes.at(-1);
    // The end of a sentence may reverse it, so a rule is never clipped.
    const lines = [...wrapped(text, "  - "), ...switchesCheckOff(text) ? wrapped(say.switchesCheckOff, "    ") : []];
    const said = quote ? [clipped(say.youSaid(quote.date, quote.text), "    ")] : [];
    return { roomy: [...lines, ...said], whole: lines, short: lines };
  });
  const steps = workflow.composition.steps.map((step, at): Item => {
    const first = `  ${at + 1}. ${step.optional ? say.ifAsked : ""}`;
    const prompt = step.prompt?.trim() === "{{input}}" ? say.delegate : step.prompt || step.description || step.id;
    const text = step.kind === "tool" ? stepSummary(step, Infinity) || step.tool : prompt;
    const commands = step.kind === "agent" ? step.commands : [];
    const lines = [...wrapped(text, first), ...commands.flatMap((command) => wrapped(command, "     $ "))];
    return { roomy: lines, whole: lines, short: [clipped(text, first)] };
  });

  const { own, ownCount, others, overlaps } = backTest(draft, proposal);
  const sample = invocations.findLast(({ prompt }) => own.includes(prompt)) ??
    invocations.findLast(({ prompt }) => prompt);
  const head = [
    ...saved ? wrapped(say.replaces(saved.name)) : [],
    ...sample ? [clipped(say.asked(invocations.length, sample.timestamp.slice(0, 10), sample.prompt))] : [],
    ...wrapped(workflow.triggers.length > 0 ? say.comesBack(workflow.triggers) : workflow.description),
  ];
  const foot = [
    ...own.length < ownCount ? wrapped(say.matchesSome(own.length, ownCount)) : [],
    ...others[0] ? [clipped(say.alsoMatches(others.length, others[0]))] : [],
    ...overlaps.flatMap(({ name, prompts, isStarter }) => isStarter ? [] : clipped(say.overlap(name, prompts, false))),
  ];
  const layout = (length: keyof Item, ruleCount = rules.length, stepCount = steps.length): string[] => {
    const linesOf = (items: Item[], count: number): string[] => items.slice(0, count).flatMap((item) => item[length]);
    const hidden = [rules.length - ruleCount, steps.length - stepCount] as const;
    return [
      ...head,
      ...rules.length > 0 ? [`${say.rules}:`] : [],
      ...linesOf(rules, ruleCount),
      `${say.stepsTitle}:`,
      ...linesOf(steps, stepCount),
      ...hidden.some(Boolean) ? [say.noRoom(...hidden)] : [],
      ...foot,
    ];
  };

  const fitting = [layout("roomy"), layout("whole")].find(({ length }) => length <= rows);
  if (fitting) return { text: fitting.join("\n"), isWhole: true };
  let [ruleCount, stepCount] = [rules.length, steps.length];
  while (layout("short", ruleCount, stepCount).length > rows && ruleCount + stepCount > 1) {
    if (ruleCount * 2 >= stepCount) ruleCount--;
    else stepCount--;
  }
  return { text: layout("short", ruleCount, stepCount).join("\n"), isWhole: false };
}
