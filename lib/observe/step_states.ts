// The state of each step of a workflow, from what a turn tried. A false `missed` is worse than none, so in doubt a step
// is `unverified`.
import { deliveryOf, doesJobOf, isChecking } from "../turns/action_kinds.ts";
import type { ObservedStep } from "../turns/evidence.ts";
import { mainOperations, type Operation, type ToolCall } from "../turns/tool_call.ts";
import { buildGraph, descendantsOf, type Graph, nodeOf } from "../workflow/graph.ts";
import type { Step, Workflow } from "../workflow/workflow.ts";
import { type Branches, branchesOf } from "./branches.ts";
import { isEdit, isElsewhere } from "./calls.ts";
import type { Earlier } from "./earlier.ts";
import { commandsFor, covers, isReviewer, operationsOfStep, safeguardsOf } from "./step_actions.ts";

export interface SeenWork {
  /** The turn's own, in order. */
  calls: ToolCall[];
  /** False while it may yet do more, and if it was cut off. */
  hasEnded: boolean;
  earlier: Earlier;
  isWaived(id: string, work: Operation): boolean;
  checksRunWith(action: string, call: ToolCall): string[];
}

export interface SeenStep extends ObservedStep {
  /** For a missed step: what was left out, and the delivery that went ahead without it. */
  miss?: { commands: string[]; delivery: Operation };
}

/** The attempts at an action. Where another step has the same action, those with this very command come first. */
function attemptsAt(work: Operation, attempts: Operation[], steps: Step[]): Operation[] {
  const alike = attempts.filter((attempt) => covers(attempt, work) === "yes");
  const isOthers = ({ command }: Operation): boolean =>
    command !== work.command && steps.some((step) => operationsOfStep(step).some((other) => other.command === command));
  const own = alike.filter((attempt) => !isOthers(attempt));
  return own.length > 0 ? own : alike;
}

function isSeen(step: Step, attempts: Operation[]): boolean {
  return operationsOfStep(step).some((work) => attempts.some((attempt) => covers(attempt, work) === "yes"));
}

/** Whether the turn did anything that one of the steps does. */
export function followsWorkflow({ composition: { steps } }: Workflow, calls: ToolCall[]): boolean {
  return steps.some((step) => isSeen(step, calls.flatMap(mainOperations)));
}

/** Whether a turn that follows the workflow is bound to show it, by starting a stepped run or by a step's action. */
export function isTraceable(workflow: Workflow): boolean {
  const graph = buildGraph(workflow);
  const { certain } = branchesOf(graph, []);
  return workflow.stepped ||
    [...graph.nodes.values()].some(({ id, step, loopRoutes }) =>
      step.kind === "input" || loopRoutes.length > 0 ||
      (certain.has(id) && !step.optional && operationsOfStep(step).length > 0)
    );
}

class StepReader {
  readonly #steps: Step[];
  readonly #seen: SeenWork;
  /** The turn's operations, and those before it. */
  readonly #attempts: Operation[];
  readonly #earlier: Operation[];
  readonly #graph: Graph<Step>;
  readonly #branches: Branches;

  constructor(workflow: Workflow, seen: SeenWork) {
    this.#steps = workflow.composition.steps;
    this.#seen = seen;
    this.#attempts = seen.calls.flatMap(mainOperations);
    this.#earlier = seen.earlier.calls.flatMap(mainOperations);
    this.#graph = buildGraph(workflow);
    const done = this.#steps.filter((step) => isSeen(step, this.#attempts));
    this.#branches = branchesOf(this.#graph, done.map(({ id }) => id));
  }

  #callOf(attempt: Operation): ToolCall {
    const { calls, earlier } = this.#seen;
    return [...calls, ...earlier.calls].find(({ operations }) => operations.includes(attempt)) ?? { operations: [] };
  }

  #attemptsOf(id: string): Operation[] {
    return operationsOfStep(nodeOf(this.#graph, id).step)
      .flatMap((work) => attemptsAt(work, this.#attempts, this.#steps));
  }

  /** The first commit, push or release that depends on a step and is known to have gone through. */
  #deliveryAfter(id: string): Operation | undefined {
    const later = [...descendantsOf(this.#graph, id)].flatMap((one) => this.#attemptsOf(one));
    return this.#attempts.find((attempt) =>
      later.includes(attempt) && deliveryOf(attempt.action) && attempt.result === "passed" && !isElsewhere(attempt)
    );
  }

  /** What was done before the turn, as far as nothing was edited between it and the delivery. */
  #stillValid(delivery: Operation | undefined): Operation[] {
    if (this.#attempts.slice(0, delivery && this.#attempts.indexOf(delivery)).some(isEdit)) return [];
    return this.#earlier.slice(this.#earlier.findLastIndex(isEdit) + 1);
  }

  /** Why an action that was not seen may still have been done, or need not be. */
  #excuse(id: string, work: Operation, valid: Operation[]): string | undefined {
    const { earlier, hasEnded, isWaived, checksRunWith } = this.#seen;
    if (!hasEnded) return "the turn had not ended";
    if (isWaived(id, work)) return "it was waived, or asked about";
    const tried = [...valid, ...this.#attempts];
    const byHooks = tried.flatMap((one) => deliveryOf(one.action) ? checksRunWith(one.action, this.#callOf(one)) : []);
    if (byHooks.some((check) => doesJobOf(check, work.action) !== "no")) {
      return "a git hook may have run it";
    }
    // A task or script of the project's own, or an agent, may run any check.
    const isOpaque = (attempt: Operation): boolean =>
      attempt.unread
        ? attempt.action !== "Explore" && !isReviewer(attempt.action)
        : isChecking(work.action) && attempt.action.startsWith("run ") &&
          !this.#steps.some((step) => isSeen(step, [attempt]));
    const instead = tried.find((attempt) => covers(attempt, work) !== "no" || isOpaque(attempt));
    if (instead) return `${instead.action} may have done it`;
    return earlier.isWhole ? undefined : "the conversation was too long to read back";
  }

  stateOf(step: Step): Omit<SeenStep, "id"> {
    const { id, optional } = step;
    const { certain, possible } = this.#branches;
    const { owners } = nodeOf(this.#graph, id);
    const isCalledFor = owners.some((owner) => this.#attemptsOf(owner).some(({ result }) => result === "failed"));
    if (!possible.has(id) && !isCalledFor) return { state: "skipped" };

    const actions = operationsOfStep(step);
    const isDue = !optional && (certain.has(id) || isCalledFor);
    if (!isDue && actions.length > 0 && !isSeen(step, this.#attempts)) return { state: "skipped" };
    if (actions.length === 0) return { state: optional ? "skipped" : "unverified" };

    const delivery = this.#deliveryAfter(id);
    const valid = this.#stillValid(delivery);
    const tried = (work: Operation): Operation[] =>
      isChecking(work.action) || isReviewer(work.action) ? [...valid, ...this.#attempts] : this.#attempts;
    const lasts = actions.map((work) => attemptsAt(work, tried(work), this.#steps).at(-1));
    const failure = lasts.find((last) => last?.result === "failed");
    const error = failure && this.#callOf(failure).error;
    if (failure) return { state: "failed", ...(error && { note: error }) };
    const isDone = step.kind === "tool" ? lasts.every(Boolean) : lasts.some(Boolean);
    if (isDone) {
      const isPassed = lasts.every((last) => !last || last.result === "passed");
      return isPassed ? { state: "succeeded" } : { state: "unverified", note: "its status is not known" };
    }

    const unseen = safeguardsOf(step).filter(({ action }) => !lasts[actions.findIndex((one) => one.action === action)]);
    if (!delivery || !isDue || unseen.length === 0) return { state: "unverified" };
    const excuses = unseen.map((work) => this.#excuse(id, work, valid));
    const note = excuses.find(Boolean);
    const isExcused = step.kind === "tool" ? excuses.every(Boolean) : Boolean(note);
    if (note && isExcused) return { state: "unverified", note };
    const left = unseen.filter((_, i) => !excuses[i]);
    return { state: "missed", miss: { commands: commandsFor(step, left), delivery } };
  }
}

/** Each step's state, in the file's order. */
export function stepStates(workflow: Workflow, seen: SeenWork): SeenStep[] {
  const reader = new StepReader(workflow, seen);
  return workflow.composition.steps.map((step) => ({ id: step.id, ...reader.stateOf(step) }));
}
