// What a step does, in the terms in which a transcript is read, and whether an attempt did that.
import { READERS } from "../hosts/readers.ts";
import {
  deliveryOf,
  doesJobOf,
  isAgent,
  isChecking,
  isLooking,
  isQuerying,
  isReviewer,
  REVIEW,
} from "../turns/action_kinds.ts";
import { agentOperation } from "../turns/call_reading.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { folderAfter } from "../turns/shell/folders.ts";
import { mainOperations, type Operation } from "../turns/tool_call.ts";
import { commandOf } from "../workflow/steps.ts";
import type { Step } from "../workflow/workflow.ts";
import { type Act, folderOf, gitCommand, ownWords, pathFrom, type Workspace } from "./act.ts";
import { includesJob } from "./needs.ts";

const PLACEHOLDER = /<[^\s<>][^<>\n]{0,60}>|\{\{[^{}]*\}\}/g;
const STAND_IN = "x";

/** What a commit or a push shows to have been done, now or at any time before. */
const IMPLIED = /^git (?:add|commit|push)$/;

/** An edit or an inline script could be any of a turn's, so it tells nothing about one step. */
const isAnonymous = (action: string): boolean => /^(?:Edit|Delete|Run)$/.test(action);

function allOperations(step: Step): Operation[] {
  if (step.kind === "agent") {
    if (step.agent_type !== "self") return [agentOperation(step.agent_type, "", "")];
    return step.commands.flatMap((form) => shellOperations(form.replace(PLACEHOLDER, STAND_IN), "sh"));
  }
  if (step.kind !== "tool") return [];
  const command = commandOf(step);
  if (command) return command.tool === "python" ? [] : shellOperations(command.cmd, "sh");
  // The tool may be any host's, and named in any letter case.
  const lower = step.tool.toLowerCase();
  const readings = [step.tool, lower, lower.replace(/^./, (first) => first.toUpperCase())]
    .flatMap((tool) =>
      Object.values(READERS).map(({ transcripts }) =>
        mainOperations(transcripts.readCall(tool, step.params, { cwd: "", ranIn: "" }))
      )
    );
  return readings.find(([work]) => work?.action.toLowerCase() !== lower) ?? readings.at(-1) ?? [];
}

/**
 * The actions by which a step is known; none if no tool call could show it. A `tool` step does them all. The `commands`
 * of any other are only its usual forms, so it goes by the weightiest of them, and any one of those will do.
 */
function operationsOfStep(step: Step): Operation[] {
  const work = allOperations(step).filter(({ action }) => !isAnonymous(action));
  const doing = (action: string): boolean => !isLooking(action) && action !== "git add";
  const ranks = step.kind === "tool"
    ? [doing]
    : [deliveryOf, (action: string) => doing(action) && !isQuerying(action), doing];
  return ranks.map((isOfRank) => work.filter(({ action }) => isOfRank(action))).find(({ length }) => length) ?? work;
}

/** Those of a step's actions that must not be left out before a delivery: a fixed command, a check or a review. */
export function safeguardsOf(step: Step, work: Work[]): Work[] {
  if (step.kind === "tool") {
    return work.filter(({ operation: { action } }) => !isLooking(action) && !IMPLIED.test(action));
  }
  return work.every(({ operation: { action } }) => isChecking(action) || isReviewer(action)) ? work : [];
}

/** How to do those of a step's actions, as the workflow has it. */
export function commandsFor(step: Step, work: Operation[]): string[] {
  if (step.kind === "agent") return step.agent_type === "self" ? step.commands.slice(0, 1) : [step.agent_type];
  const folder = step.kind === "tool" && step.folder ? `cd ${step.folder} && ` : "";
  return [...new Set(work.map(({ command, action }) => command ? folder + command : action))];
}

/** An MCP server goes by whatever name the user gave it. */
const toolName = (action: string): string => action.replace(/^[\w-]+\.(?=\w+$)/, ".").toLowerCase();

/** Whether an attempt did the job of an action. After a `maybe`, the step is neither shown to be done nor left out. */
function covers({ action, agent, command }: Operation, wanted: Operation): "yes" | "maybe" | "no" {
  // Each of the commands that only look has the same action as many others.
  if (/^(?:Read|Search|Web)$/.test(action) && command !== wanted.command) return "no";
  if (toolName(action) === toolName(wanted.action) || includesJob(action, wanted.action)) return "yes";
  if (!isAgent(wanted.action)) return doesJobOf(action, wanted.action);
  if (!isAgent(action)) return isReviewer(wanted.action) && REVIEW.test(action) ? "maybe" : "no";
  // Where the host has no agent of that type, a general one is given the role.
  if (isReviewer(wanted.action) && action === "Agent" && REVIEW.test(agent?.task ?? "")) return "yes";
  return action === "Explore" && !REVIEW.test(agent?.task ?? "") ? "no" : "maybe";
}

/** One of a step's actions, and the folder of the project that it is for. Any will do where that is undefined. */
export interface Work {
  operation: Operation;
  folder: string | undefined;
}

export function workOf(step: Step): Work[] {
  return operationsOfStep(step).map((operation) => {
    const folder = folderAfter("", step.kind === "tool" && step.folder || "", operation.folder || ".");
    const isOpen = !operation.layers || gitCommand(operation) || /^[/~.]|[$%]/.test(folder) ||
      folder.split("/").includes(STAND_IN);
    return { operation, folder: isOpen ? undefined : folder };
  });
}

const isWithin = (folder: string, path: string): boolean => folder === "" || `${path}/`.startsWith(`${folder}/`);

/** Whether an act did that work, and not that of the `others` in the workflow that have the same action. */
export function doesWork(
  act: Act,
  { operation, folder }: Work,
  others: Work[],
  workspace: Workspace,
): "yes" | "maybe" | "no" {
  const answer = covers(act, operation);
  if (answer === "no" || folder === undefined || !act.layers) return answer;
  const ranIn = workspace.placeOf(folderOf(act))?.path;
  if (ranIn === undefined) return "maybe";
  const args = ownWords(act).slice(1).map((word) => word.replace(/^-[\w-]+=/, ""));
  const isAimedAt = (place: string): boolean =>
    isWithin(place, ranIn) || args.some((arg) => isWithin(place, pathFrom(ranIn, arg)) || place.endsWith(`/${arg}`));
  const isVery = (work: Work): boolean => work.folder === ranIn && `${ownWords(work.operation)}` === `${ownWords(act)}`;
  if (isVery({ operation, folder })) return answer;
  const rivals = others.filter((other) => other.operation.action === act.action);
  if (rivals.some(isVery)) return "no";
  if (folder !== "" && isAimedAt(folder)) return answer;
  if (rivals.some((other) => other.folder && other.folder !== folder && isAimedAt(other.folder))) return "no";
  // From further up, a command may or may not reach into the step's folder.
  return folder === "" ? answer : isWithin(ranIn, folder) ? "maybe" : "no";
}
