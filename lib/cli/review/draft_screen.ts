// A draft on one screen: when it comes back, its rules and its steps.
import { checkedWorkflow, type Draft, type Proposal } from "../../drafts/draft.ts";
import { backTest } from "../../drafts/preview.ts";
import { TEXT } from "../../drafts/wording.ts";
import { switchesCheckOff } from "../../checks/waivers.ts";
import { clipToWidth } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { stepSummary } from "../../workflow/step_labels.ts";

/** A rule or a step: the lines that must be read before a yes, and those that are shown if there is room. */
interface Item {
  needed: string[];
  extra: string[];
}

export interface DraftScreen {
  text: string;
  /** False if rules or steps had to be left out. */
  isWhole: boolean;
}

const whole = (text: string): string => oneLine(text, Infinity);

/** The draft in at most so many rows, as far as its title and its last lines allow. */
export async function draftScreen(
  draft: Draft,
  proposal: Proposal,
  { rows, columns }: { rows: number; columns: number },
): Promise<DraftScreen> {
  const { wrap } = await import("../ask_widgets.ts");
  const { saved, routine, view: { invocations, language } } = proposal;
  const [say, workflow] = [TEXT(language), checkedWorkflow(draft)];
  const wrapped = (text: string, first = ""): string[] => wrap(whole(text), first).split("\n");
  const clipped = (text: string, first = ""): string => clipToWidth(first + whole(text), columns - 1);

  const rules = workflow.rules.map((text): Item => {
    const quote = routine.rules.find((rule) => rule.text === text)?.quotes.at(-1);
    return {
      // The end of a sentence may reverse it, so a rule is never clipped.
      needed: [...wrapped(text, "  - "), ...switchesCheckOff(text) ? wrapped(say.switchesCheckOff, "    ") : []],
      extra: quote ? [clipped(say.youSaid(quote.date, quote.text), "    ")] : [],
    };
  });
  const steps = workflow.composition.steps.map((step, at): Item => {
    const first = `  ${at + 1}. ${step.optional ? say.ifAsked : ""}`;
    const prompt = step.prompt?.trim() === "{{input}}" ? say.delegate : step.description || step.prompt || step.id;
    // `mo run` runs such a command as it stands, so none of it is hidden.
    if (step.kind === "tool") return { needed: wrapped(stepSummary(step, Infinity) || step.tool, first), extra: [] };
    const commands = step.kind === "agent" ? step.commands : [];
    return commands.length > 0
      ? { needed: [clipped(`$ ${commands.join("; ")}`, first)], extra: [clipped(prompt, "     ")] }
      : { needed: [clipped(prompt, first)], extra: [] };
  });

  const { own, others, overlaps } = backTest(draft, proposal);
  const sample = invocations.findLast(({ prompt }) => own.includes(prompt)) ??
    invocations.findLast(({ prompt }) => prompt);
  const head = [
    ...saved ? wrapped(say.replaces(saved.name)) : [],
    ...sample ? [clipped(say.asked(invocations.length, sample.timestamp.slice(0, 10), sample.prompt))] : [],
    clipped(workflow.triggers.length > 0 ? say.comesBack(workflow.triggers) : workflow.description),
  ];
  const foot = [
    ...others[0] ? [clipped(say.alsoMatches(others.length, others[0]))] : [],
    ...overlaps.flatMap(({ name, prompts, isStarter }) => isStarter ? [] : clipped(say.overlap(name, prompts, false))),
  ];
  const layout = (ruleCount: number, stepCount: number, isRoomy = false): string[] => {
    const linesOf = (items: Item[], count: number): string[] =>
      items.slice(0, count).flatMap(({ needed, extra }) => isRoomy ? [...needed, ...extra] : needed);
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

  let [ruleCount, stepCount] = [rules.length, steps.length];
  const roomy = layout(ruleCount, stepCount, true);
  if (roomy.length <= rows) return { text: roomy.join("\n"), isWhole: true };
  while (layout(ruleCount, stepCount).length > rows && ruleCount + stepCount > 1) {
    if (ruleCount * 2 >= stepCount) ruleCount--;
    else stepCount--;
  }
  return {
    text: layout(ruleCount, stepCount).join("\n"),
    isWhole: ruleCount + stepCount === rules.length + steps.length,
  };
}
