// A workflow's steps as a numbered list, in as few words as a model can follow. Each is paid for on every use.
import type { HostProfile } from "../../hosts/host.ts";
import { readPolicy } from "../../projects/policy.ts";
import { realPath } from "../../system/files.ts";
import { isWindows } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { type Graph, type GraphNode, nodeOf } from "../../workflow/graph.ts";
import { type AgentStep, type Command, commandOf, type ToolStep } from "../../workflow/steps.ts";
import { fillTemplate, type TemplateValues } from "../../workflow/template.ts";
import { decisionOf, type Step } from "../../workflow/workflow.ts";
import { builtInAgent } from "../kinds/agent.ts";
import { variablesToSet } from "../kinds/command.ts";
import { placeOf } from "../kinds/tool.ts";
import { ROLES } from "../roles.ts";
import { fenced } from "../step_prompt.ts";
import type { Choice, Condition } from "./branches.ts";

/** The conversation that an offer is for. */
export interface Audience {
  host: HostProfile;
  /** The host's own name for a model. */
  modelName(model: string): string | undefined;
  root: string;
  cwd: string;
}

export function audienceOf({ home, project: { root } }: Scope, host: HostProfile, cwd: string): Audience {
  return { host, modelName: (model) => host.modelName(model, readPolicy(home).config), root, cwd: realPath(cwd) };
}

type Node = GraphNode<Step>;

/** The audience, and the steps that a prompt can name. */
type Setting = Audience & Pick<TemplateValues, "steps">;

/** A command that means the same with `&&` and another after it. */
const PLAIN_COMMAND = /^(?!.*(?:^|&& *)(?:cd|pushd|export|set|unset|source|exec|exit|\.)\s)(?:[^\n;#|&`\\]|&&|>&\d)+$/;

function oneOf(words: string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} or ${words.at(-1)}` : words.join();
}

/** A later line is indented, so that it is not taken for the next item of a list. */
export function hanging(text: string): string {
  return text.trim().replace(/\n+/g, "\n  ");
}

function filled(template: string, { steps }: Setting): string {
  return fillTemplate(template, { input: "[the request]", outputOf: (id) => `[the output of ${id}]`, steps });
}

/** The model has the request, so a line that holds nothing else says to do it, or only passes it on. */
function prose(template: string, setting: Setting): string {
  const text = template.trim().replace(/^\{\{\s*input\s*\}\}[ \t]*$/m, (line, at) => at ? line : "Do what was asked.")
    .replace(/(?<=[.?!。？！])\s*\n\{\{\s*input\s*\}\}$/, "");
  return hanging(filled(text, setting));
}

function code(command: string): string {
  return /[`\n]/.test(command.trim()) ? `\n${fenced(command)}\n` : `\`${command.trim()}\``;
}

function isDelegated(step: Step): step is AgentStep {
  return step.kind === "agent" && step.agent_type !== "self";
}

function runsCommands(step: Step): boolean {
  return step.kind === "tool" || (step.kind === "agent" && step.commands.length > 0);
}

function commandIn(step: Step): Command | undefined {
  return step.kind === "tool" ? commandOf(step) : undefined;
}

function agentText(step: AgentStep, setting: Setting): string {
  const { host, modelName } = setting;
  const usual = step.commands.length > 0 ? ` Usually: ${step.commands.map(code).join(", ")}` : "";
  if (step.agent_type === "self") return prose(step.prompt, setting) + usual;
  const [type, model] = [builtInAgent(step.agent_type, host) ?? step.agent_type, modelName(step.model)];
  return `Subagent "${type}"${model ? `, model "${model}"` : ""}: ${prose(step.prompt, setting)}${usual}`;
}

/** One call to a tool, or commands that follow one another. */
function toolText(step: ToolStep, following: Command[], setting: Setting): string {
  const { root } = setting;
  const { problem } = placeOf(step, root);
  if (problem) return `Do nothing: this step has failed. ${problem}`;
  const [command, where] = [commandOf(step), step.folder ? ` in the folder ${step.folder}` : ""];
  const note = step.prompt?.trim() ? ` ${prose(step.prompt, setting)}` : "";
  if (!command) {
    const params = JSON.stringify(
      step.params,
      (_, value) => typeof value === "string" ? filled(value, setting) : value,
    );
    return `Call the tool ${step.tool}${where} with ${params}${note}`;
  }
  const texts = [command, ...following].map(({ cmd }) => cmd.trim());
  const how = { shell: isWindows ? " in PowerShell" : "", bash: " in bash", python: " with Python" }[command.tool];
  // Windows PowerShell has no `&&`.
  const joins = texts.every((text) => PLAIN_COMMAND.test(text)) && !(isWindows && command.tool === "shell");
  const together = following.length === 0 ? "" : joins ? " in one call" : " in one call, stopping at a failure";
  const commands = (joins ? [texts.join(" && ")] : texts).map(code).join(" then ");
  return [`Run${how}${where}${together}: ${commands}`, ...variablesToSet(texts.join("\n"))].join(" ") + note;
}

function workText([{ step }, ...rest]: [Node, ...Node[]], setting: Setting): string {
  switch (step.kind) {
    case "agent":
      return agentText(step, setting);
    case "generate":
      return prose(step.prompt, setting);
    case "classify":
      return `${prose(step.prompt, setting)}\n  Decide: ${oneOf(step.output_choices)}.`;
    case "input":
      return `Ask the user, and never answer for them: ${prose(step.prompt, setting)} (${
        oneOf(decisionOf(step).choices)
      })`;
    case "tool":
      return toolText(step, rest.flatMap((node) => commandIn(node.step) ?? []), setting);
  }
}

/** Whether the second is a fixed command that can share the first's call, with nothing to tell them apart. */
function continues(before: Node, node: Node): boolean {
  const [first, second] = [commandIn(before.step), commandIn(node.step)];
  const isBare = ({ step }: Node): boolean => !step.optional && !step.prompt && step.rules.length === 0;
  return !!first && first.tool !== "python" && first.tool === second?.tool && first.folder === second.folder &&
    node.dependencies.join() === before.id && isBare(before) && isBare(node);
}

/** The steps, with each run of fixed commands as one item. */
function itemsOf(nodes: Node[]): [Node, ...Node[]][] {
  const items: [Node, ...Node[]][] = [];
  for (const node of nodes) {
    const item = items.find((item) => continues(item.at(-1) ?? item[0], node) && item.at(-1)?.dependents.length === 1);
    if (item) item.push(node);
    else items.push([node]);
  }
  return items;
}

/** Empty for a step that always runs. Alternatives that differ only in their last choice are told as one. */
function conditionText(condition: Condition): string {
  if (condition.length === 0) return "never";
  const upToLast = (choices: Choice[]): string =>
    choices.map(({ router, when }, i) => `${router} is ${i < choices.length - 1 ? when : ""}`).join(" and ");
  const parts = [...Map.groupBy(condition.filter(({ length }) => length > 0), upToLast)]
    .map(([start, ways]) => start + oneOf(ways.flatMap((choices) => choices.at(-1)?.when ?? [])));
  return parts.length > 0 ? `if ${parts.join(", or ")}` : "";
}

function itemText(item: [Node, ...Node[]], notes: (string | false)[], setting: Setting): string {
  const [{ step }] = item;
  const given = [
    ...notes,
    step.optional && "optional: only if asked for",
    (step.kind === "generate" || step.kind === "classify") && "change nothing",
  ].filter(Boolean);
  const head = item.map(({ id }) => id).join(", ") + (given.length > 0 ? ` (${given.join("; ")})` : "");
  const rules = step.rules.map((rule) => `\n  Rule: ${hanging(rule)}`);
  return `${head}: ${workText(item, setting).trimEnd()}${rules.join("")}`;
}

/** How to start subagents, said once for all of these steps. */
function delegationText(steps: Step[], { host }: Audience): string[] {
  const types = new Set(steps.filter(isDelegated).map(({ agent_type: type }) => type));
  if (types.size === 0) return [];
  const { call, general } = host.delegation;
  const missing = [...types].filter((type) => !builtInAgent(type, host)).map((type) => {
    const role = ROLES.get(type);
    return `If there is no "${type}", ${role ? `use "${general}" and tell it: ${hanging(role)}` : "its step fails."}`;
  });
  return [
    `Subagents: ${call} as named. Give each the request, rules and results it needs, and wait for it.`,
    ...missing,
  ];
}

/** The lines for these steps of a graph, which come in an order that they can be done in, and then its fallbacks. */
export function stepLines(
  graph: Graph<Step>,
  ids: string[],
  { conditions, ...audience }: Audience & { conditions?: Map<string, Condition> },
): string[] {
  const setting = { ...audience, steps: graph.nodes };
  const nodes = ids.map((id) => nodeOf(graph, id));
  const items = itemsOf(nodes.filter(({ owners }) => owners.length === 0));
  const when = ({ id }: Node): string => conditionText(conditions?.get(id) ?? [[]]);
  const canOverlap = ({ step }: Node): boolean => step.kind === "tool" || isDelegated(step);
  const numbered = items.map((item, i) => {
    const [node] = item;
    const beside = items.slice(0, i).find(([other]) =>
      other.depth === node.depth && when(other) === when(node) && canOverlap(other) && canOverlap(node)
    );
    return `${i + 1}. ${itemText(item, [when(node), !!beside && `in parallel with ${beside[0].id}`], setting)}`;
  });
  const fallbacks = nodes.filter(({ owners }) => owners.length > 0)
    .map((node) => `Only if ${oneOf(node.owners)} fails, end with ${itemText([node], [], setting)}`);
  const steps = nodes.map(({ step }) => step);
  const commanding = items.filter(([{ step }]) => runsCommands(step));
  const pace = commanding.length > 1 ? " and in as few calls as you can" : "";
  const isElsewhere = setting.cwd !== setting.root && steps.some(runsCommands);
  return [
    items.length > 1 ? `Steps, in order${pace}. Skip those that need a failed one:` : "Step:",
    ...numbered,
    ...fallbacks,
    ...isElsewhere ? [`Commands and folders start from ${setting.root}`] : [],
    ...delegationText(steps, setting),
  ];
}
