// What a conversation's model is given when a prompt brings a workflow up: all of it, so that it calls nothing of mo's.
import { quoteForModel } from "../../system/model_command.ts";
import { fold } from "../../text/fold.ts";
import { defused, oneLine } from "../../text/printable.ts";
import { changesSomething } from "../../turns/action_kinds.ts";
import { shellOperations } from "../../turns/shell/actions.ts";
import { offerTag } from "../../turns/tags.ts";
import { buildGraph, type Graph, nodeOf } from "../../workflow/graph.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import { commandOf } from "../../workflow/steps.ts";
import { commandsOf, type Step, type Workflow } from "../../workflow/workflow.ts";
import { firstStretch } from "../conversation/stretch.ts";
import { conditionsOf } from "./branches.ts";
import { contextText, type Fetched } from "./context.ts";
import { type Audience, hanging, stepLines } from "./steps.ts";

/** A host passes on 10,000 of what it counts. The rest is for a notice that the model has to relay. */
export const OFFER_SIZE = 8900;

/** No offer has room for more steps, however short they are. */
const MAX_STEPS = 500;

/** Words for handing work on or destroying it, and for a skill, which may do either. */
const LASTING =
  /\b(?:commit|push|merg|rebas|deploy|releas|publish|ship|tag|delet|remov|drop|reset|migrat|send|post|upload|pull request|[pm]r\b|skill)|提交|推送|合[并併入]|部署|[发發][布佈版送]|上[线線传傳]|[删刪]|移除|清[理除空]|[迁遷]移/i;

export interface OfferOptions extends Audience {
  /** How the model starts mo. */
  mo: string;
  request: string;
  /** Whether the user named the workflow. */
  chosen: boolean;
  /** What the offer may take, as the host counts. */
  room: number;
  fetched?: Fetched | undefined;
}

type Offered = Pick<LibraryEntry, "workflow" | "source">;

function opening({ description }: Workflow, chosen: boolean): string {
  const purpose = oneLine(description, 200).replace(/[.。]$/, "");
  return chosen
    ? `The user chose this workflow: ${purpose}. Their request wins over all of it.`
    : `Workflow: ${purpose}. The request wins over all of it. If it does not fit, ignore it silently.`;
}

function ruleLines({ rules }: Workflow): string[] {
  return rules.length > 0 ? ["Rules:", ...rules.map((rule) => `- ${hanging(rule)}`)] : [];
}

/** Whether its commands or its words may do what is hard to undo. So may a tool or a script that mo does not know. */
function mayBeLasting(step: Step): boolean {
  if (step.kind !== "tool" && (step.kind !== "agent" || step.agent_type === "Explore")) return false;
  const command = step.kind === "tool" ? commandOf(step) : undefined;
  if (step.kind === "tool" && (!command || command.tool === "python")) return true;
  const lines = step.kind === "agent" ? step.commands : [command?.cmd ?? ""];
  const actions = lines.flatMap((line) => shellOperations(line, "sh")).map(({ action }) => action);
  return actions.some((action) => action === "Run" || changesSomething(action)) ||
    LASTING.test([step.id.replaceAll("_", " "), step.prompt, ...step.rules].join("\n"));
}

function caution({ workflow, source }: Offered, { request, chosen }: OfferOptions): string[] {
  if (source === "built-in" || !workflow.composition.steps.some(mayBeLasting)) return [];
  const bare = (text: string): string => fold(text).replace(/[\s.,!。、]+/g, "");
  const trigger = workflow.triggers.find((trigger) => bare(trigger) === bare(request)) ?? workflow.triggers[0] ?? "";
  const whole = chosen ? "as choosing it is" : `like "${oneLine(trigger, 80)}"`;
  return [
    "Do a hard-to-undo step (commit, push, merge, deploy, delete) only if the request asks for it. " +
    `A request for the whole workflow, ${whole}, asks for all but the optional ones.`,
  ];
}

function ending({ final_text_mode: mode }: Workflow): string[] {
  if (mode === "auto") return [];
  return [`Answer with ${mode === "raw" ? "the last step's output as it stands" : "one summary of all the steps"}.`];
}

function wrapped({ workflow, source }: Offered, lines: string[], data = ""): string {
  const tag = offerTag({ workflow: workflow.name, own: source !== "built-in" });
  return [tag, defused(lines.join("\n")), data, "</mo>"].filter(Boolean).join("\n");
}

function fits(text: string, { host, room }: OfferOptions): boolean {
  return host.sizeOfContext(text) <= room;
}

/** A command has to arrive as it was written, which in an offer one with a tag of ours would not. */
function holdsTag(workflow: Workflow): boolean {
  return commandsOf(workflow).some(({ text }) => defused(text) !== text);
}

function wholeLines(entry: Offered, graph: Graph<Step>, options: OfferOptions): string[] | undefined {
  const { workflow } = entry;
  const needsRun = [...graph.nodes.values()].some(({ step, loopRoutes }) => step.kind === "input" || loopRoutes.length);
  if (workflow.stepped || needsRun || graph.nodes.size > MAX_STEPS || holdsTag(workflow)) return undefined;
  const conditions = conditionsOf(graph);
  if (!conditions) return undefined;
  const lines = [
    opening(workflow, options.chosen),
    ...ruleLines(workflow),
    ...stepLines(graph, [...graph.levels.flat(), ...graph.fallbacks], { ...options, conditions }),
    ...caution(entry, options),
    ...ending(workflow),
  ];
  return fits(wrapped(entry, lines), options) ? lines : undefined;
}

/** The steps that can be done before the run exists, and reported with the command that starts it. */
function openingSteps(workflow: Workflow, graph: Graph<Step>): string[] {
  // Only a run keeps outputs for its commands.
  if (holdsTag(workflow) || commandsOf(workflow).some(({ text }) => text.includes("MO_OUTPUTS"))) return [];
  const steps = firstStretch(graph).slice(0, MAX_STEPS).map((id) => nodeOf(graph, id).step);
  const chooser = steps.find(({ kind }) => kind === "classify") ?? steps.find(({ kind }) => kind === "input");
  const plain = steps.filter((step) => !("route" in step));
  return [...plain, ...chooser && (chooser.kind === "classify" || plain.length === 0) ? [chooser] : []]
    .map(({ id }) => id);
}

function steppedLines(entry: Offered, graph: Graph<Step>, options: OfferOptions): string[] {
  const { workflow } = entry;
  const first = opening(workflow, options.chosen);
  const start = `${options.mo} step start ${quoteForModel(workflow.name)}`;
  const startFirst = `Run this first, and do what it prints: ${start}`;
  const ids = openingSteps(workflow, graph);
  for (let count = ids.length; count > 0; count = Math.min(count - 1, Math.floor(count * 0.8))) {
    const stretch = ids.slice(0, count);
    const last = nodeOf(graph, stretch.at(-1) ?? "").step;
    const done = `--done ${stretch.map(quoteForModel).join(" ")}${"route" in last ? " --choice CHOICE" : ""}`;
    const lines = [
      first,
      ...ruleLines(workflow),
      ...stepLines(graph, stretch, options),
      ...caution(entry, options),
      // The answer comes in a later turn, and only a run that waits for it is recalled there.
      ...last.kind === "input" ? [startFirst] : [
        `Then run this, and do what it prints: ${start} ${done}`,
        "Name only steps that succeeded. For one that failed, add --failed STEP.",
      ],
    ];
    if (fits(wrapped(entry, lines), options)) return lines;
  }
  const withRules = [first, ...ruleLines(workflow), ...caution(entry, options), startFirst];
  return fits(wrapped(entry, withRules), options) ? withRules : [first, ...caution(entry, options), startFirst];
}

/** The whole workflow, or else its first stretch. What was fetched gets only the room that is left. */
export function offerText(entry: Offered, options: OfferOptions): string {
  const graph = buildGraph(entry.workflow);
  const lines = wholeLines(entry, graph, options) ?? steppedLines(entry, graph, options);
  const data = options.fetched && contextText(options.fetched, (text) => fits(wrapped(entry, lines, text), options));
  return wrapped(entry, lines, data);
}
