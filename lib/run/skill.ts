// A workflow as a skill: instructions that a host's model can follow without mo.
import { oneLine } from "../text/printable.ts";
import { stringifyYaml } from "../text/yaml.ts";
import { buildGraph, type GraphNode, nodeOf } from "../workflow/graph.ts";
import { type AgentStep, commandOf, commandTool, type InputStep, type ToolStep } from "../workflow/steps.ts";
import { fillTemplate } from "../workflow/template.ts";
import { maxLoopsOf, type Step, type Workflow } from "../workflow/workflow.ts";
import { variablesToSet } from "./kinds/command.ts";
import { describeField } from "./kinds/input.ts";
import { ROLES } from "./roles.ts";
import { fenced, rulesText } from "./step_prompt.ts";

/**
 * What Claude Code replaces or runs while it loads a skill: `$1`, `$ARGUMENTS`, `${CLAUDE_…}`, `@file`, and a command
 * after `!`. Not all of these have an escape, so a step that holds one goes into a file that is read as it stands.
 */
const EXPANDED = /\$(?:\d|ARGUMENTS|\{CLAUDE_)|!`|`!|(?:^|\s)@[\w~./"]/;
const VERBATIM_FILE = "steps.md";
const MAX_DESCRIPTION = 1024;

const PROCEDURE = `Do these steps in order, for the user's request. Text in [brackets] is for you to fill in.

- Start a step only when those that it comes after have ended. Steps that do not wait for each other may run together.
- Where a step chooses, take only the chosen branch. Skip a step that is not chosen, or that comes only after skipped ones.
- If a step fails, do its fallback if it has one, leave out every step that comes after it, and tell the user what failed.`;

const names = (ids: string[]): string => ids.map((id) => `\`${id}\``).join(", ");

/** The step with words in place of each value that a run would put into its prompt and its parameters. */
function withValuesNamed(step: Step, { composition }: Workflow): Step {
  const steps = new Set(composition.steps.map(({ id }) => id));
  const values = { input: "[the user's request]", outputOf: (id: string) => `[the output of step ${id}]`, steps };
  const fill = (_: string, value: unknown): unknown =>
    typeof value === "string" ? fillTemplate(value, values).trim() : value;
  const isCall = step.kind === "tool" && !commandTool(step.tool);
  return {
    ...step,
    ...JSON.parse(JSON.stringify({ prompt: step.prompt, ...isCall && { params: step.params } }, fill)),
  };
}

function agentText({ agent_type: type, model, prompt, commands }: AgentStep): string[] {
  const task = [
    prompt,
    ...commands.length ? ["Commands that it usually runs:", fenced(commands.join("\n"))] : [],
  ];
  if (type === "self") return ["Do this yourself.", ...task];
  const role = ROLES.get(type);
  const general = role !== undefined || type === "general-purpose";
  const who = type === "Explore"
    ? "a read-only subagent (Explore, or explorer in Codex)"
    : general
    ? "a general subagent"
    : `the subagent "${type}"`;
  return [
    `Give this to ${who}, on the model ${model} if you have it, with the user's request and the outputs that it needs. ` +
    "Wait for its answer.",
    ...role ? [`Its role:\n\n${fenced(role)}`, "Its task:"] : [],
    ...task,
  ];
}

function toolText(step: ToolStep): string[] {
  const note = step.prompt ? [step.prompt] : [];
  const command = commandOf(step);
  if (!command) {
    const params = JSON.stringify(step.params, null, 2);
    return [`Call the tool ${step.tool} with these arguments:`, fenced(params, "json"), ...note];
  }
  const how = { shell: "in the shell", bash: "in bash", python: "as a Python program" }[command.tool];
  const where = command.folder ? `the project's folder ${command.folder}` : "the project's root";
  return [
    `Run this ${how}, exactly as written, in ${where}. Unless it exits with 0, the step has failed.`,
    ...variablesToSet(command.cmd),
    fenced(command.cmd),
    ...note,
  ];
}

function inputText({ prompt, schema, output_choices: choices }: InputStep): string[] {
  const fields = Object.entries(schema).map(([name, field]) =>
    `- ${name} (${describeField(field).replace(":", "")})${field.description ? `: ${field.description}` : ""}`
  );
  return [
    "Ask the user this, and wait for the answer. Never answer it yourself.",
    prompt,
    fields.join("\n"),
    choices ? `The answer is one of: ${choices.join(", ")}.` : "",
  ];
}

function workText(step: Step): string[] {
  switch (step.kind) {
    case "agent":
      return agentText(step);
    case "generate":
      return ["Write this, without calling a tool.", step.prompt];
    case "classify":
      return [`Decide on exactly one of: ${step.output_choices.join(", ")}.`, step.prompt];
    case "input":
      return inputText(step);
    case "tool":
      return toolText(step);
  }
}

function stepText(workflow: Workflow, node: GraphNode<Step>): string {
  const { step, owners, dependencies, routers, forwardRoutes, loopRoutes } = node;
  const when = [
    owners.length > 0 && `A fallback: only if ${names(owners)} fails.`,
    dependencies.length > 0 && `After ${names(dependencies)}.`,
    step.optional && "Optional: only if the user's request asks for it. Otherwise go on as if it were done.",
    routers.length > 0 && `Only if ${names(routers)} chose it, or a branch that has led here.`,
  ];
  const limit = "route" in step ? maxLoopsOf(workflow, step) : 0;
  const onward = [
    ...forwardRoutes.map(({ when, to }) => `- On "${when}", go to \`${to}\`.`),
    ...loopRoutes.map(({ when, to }) =>
      `- On "${when}", go back to \`${to}\` and redo the steps from there. After ${limit} returns, this step fails instead.`
    ),
    ...step.on_failure ? [`- If this step fails, do \`${step.on_failure}\`.`] : [],
  ];
  return [
    when.filter(Boolean).join(" "),
    ...workText(withValuesNamed(step, workflow)),
    rulesText(step.rules, " in this step"),
    onward.join("\n"),
  ]
    .filter(Boolean).join("\n\n");
}

/** The files of a skill called `name`, by their names in its folder. They are the same for both hosts. */
export function skillFiles(workflow: Workflow, name: string): Map<string, string> {
  const graph = buildGraph(workflow);
  const [inline, apart]: [string[], string[]] = [[], []];
  const sections = [...graph.levels.flat(), ...graph.fallbacks]
    .map((id, i) => ({ heading: `## ${i + 1}. ${id}`, text: stepText(workflow, nodeOf(graph, id)) }));
  const rules = { heading: "## Rules", text: rulesText(workflow.rules, ", and give them to every subagent") };
  for (const { heading, text } of rules.text ? [rules, ...sections] : sections) {
    const isExpanded = EXPANDED.test(text);
    if (isExpanded) apart.push(`${heading}\n\n${text}`);
    inline.push(`${heading}\n\n${isExpanded ? `Read this part in ${VERBATIM_FILE}, in this skill's folder.` : text}`);
  }
  const ruledOut = workflow["neg-keywords"].length > 0 ? ` Not for: ${workflow["neg-keywords"].join(", ")}.` : "";
  const purpose = `${workflow.description.trim().replace(/[.。]$/, "")}. Use it for: ${workflow.triggers.join(", ")}.`;
  const front = stringifyYaml({
    name,
    description: oneLine(purpose + ruledOut, MAX_DESCRIPTION),
    // Outside the project, Claude Code would ask before reading it.
    ...apart.length > 0 && { "allowed-tools": `Read(/\${CLAUDE_SKILL_DIR}/${VERBATIM_FILE})` },
  });
  const ending = {
    raw: "the last step's output as it stands",
    synthesize: "a summary of what the steps produced",
    auto: "the last step's output, or a summary if several steps came last",
  }[workflow.final_text_mode];
  const page = [`---\n${front}---`, `# ${name}`, PROCEDURE, ...inline, `## At the end\n\nAnswer with ${ending}.`];
  const files = new Map([["SKILL.md", `${page.join("\n\n")}\n`]]);
  return apart.length > 0 ? files.set(VERBATIM_FILE, `${apart.join("\n\n")}\n`) : files;
}
