// The state of each step of a workflow, from what a turn tried. A false `missed` is worse than none, so in doubt a step
// is `unverified`.
import { deliveryOf, doesJobOf, isChecking } from "../turns/action_kinds.ts";
import type { ObservedStep } from "../turns/evidence.ts";
import type { Work } from "../turns/shell/actions.ts";
import { buildGraph, descendantsOf, type Graph, nodeOf } from "../workflow/graph.ts";
import type { Step, Workflow } from "../workflow/workflow.ts";
import { type Attempt, isEdit, isElsewhere } from "./attempts.ts";
import { type Branches, branchesOf } from "./branches.ts";
import type { Earlier } from "./earlier.ts";
import { actionsOf, commandsFor, covers, isReviewer, safeguardsOf } from "./step_actions.ts";

export interface Evidence {
  /** The turn's own, in order. */
  attempts: Attempt[];
  /** False while it may yet do more, and if it was cut off. */
  hasEnded: boolean;
  earlier: Earlier;
  isWaived(id: string, work: Work): boolean;
  checksRunWith(attempt: Attempt): string[];
}

export interface JudgedStep extends ObservedStep {
  /** For a missed step: what was left out, and the delivery that went ahead without it. */
  miss?: { commands: string[]; delivery: Attempt };
}

type Verdict = Omit<JudgedStep, "id">;

/** The attempts at an action. Where another step has the same action, those with this very command come first. */
function attemptsAt(work: Work, attempts: Attempt[], steps: Step[]): Attempt[] {
  const alike = attempts.filter((attempt) => covers(attempt, work) === "yes");
  const isOthers = ({ command }: Attempt): boolean =>
    command !== work.command && steps.some((step) => actionsOf(step).some((other) => other.command === command));
  const own = alike.filter((attempt) => !isOthers(attempt));
  return own.length > 0 ? own : alike;
}

function isSeen(step: Step, attempts: Attempt[]): boolean {
  return actionsOf(step).some((work) => attempts.some((attempt) => covers(attempt, work) === "yes"));
}

/** Whether the turn did anything that one of the steps does. */
export function followsWorkflow({ composition: { steps } }: Workflow, attempts: Attempt[]): boolean {
  return steps.some((step) => isSeen(step, attempts));
}

/** Whether a turn that follows the workflow is bound to show it, by starting a stepped run or by a step's action. */
export function isTraceable(workflow: Workflow): boolean {
  const graph = buildGraph(workflow);
  const { certain } = branchesOf(graph, []);
  return workflow.stepped ||
    [...graph.nodes.values()].some(({ id, step, loopRoutes }) =>
      step.kind === "input" || loopRoutes.length > 0 ||
      (certain.has(id) && !step.optional && actionsOf(step).length > 0)
    );
}

class Judge {
  readonly #steps: Step[];
  readonly #evidence: Evidence;
  readonly #graph: Graph<Step>;
  readonly #branches: Branches;

  constructor(workflow: Workflow, evidence: Evidence) {
    this.#steps = workflow.composition.steps;
    this.#evidence = evidence;
    this.#graph = buildGraph(workflow);
    const seen = this.#steps.filter((step) => isSeen(step, evidence.attempts));
    this.#branches = branchesOf(this.#graph, seen.map(({ id }) => id));
  }

  #attemptsOf(id: string): Attempt[] {
    return actionsOf(nodeOf(this.#graph, id).step)
      .flatMap((work) => attemptsAt(work, this.#evidence.attempts, this.#steps));
  }

  /** The first commit, push or release that depends on a step and is known to have gone through. */
  #deliveryAfter(id: string): Attempt | undefined {
    const later = [...descendantsOf(this.#graph, id)].flatMap((one) => this.#attemptsOf(one));
    return this.#evidence.attempts.find((attempt) =>
      later.includes(attempt) && deliveryOf(attempt.action) && attempt.result === "passed" && !isElsewhere(attempt)
    );
  }

  /** What was done before the turn, as far as nothing was edited between it and the delivery. */
  #stillValid(delivery: Attempt | undefined): Attempt[] {
    const { attempts, earlier } = this.#evidence;
    if (attempts.slice(0, delivery && attempts.indexOf(delivery)).some(isEdit)) return [];
    return earlier.attempts.slice(earlier.attempts.findLastIndex(isEdit) + 1);
  }

  /** Why an action that was not seen may still have been done, or need not be. */
  #excuse(id: string, work: Work, valid: Attempt[]): string | undefined {
    const { attempts, earlier, hasEnded, isWaived, checksRunWith } = this.#evidence;
    if (!hasEnded) return "the turn had not ended";
    if (isWaived(id, work)) return "it was waived, or asked about";
    const tried = [...valid, ...attempts];
    if (tried.flatMap(checksRunWith).some((check) => doesJobOf(check, work.action) !== "no")) {
      return "a git hook may have run it";
    }
    // A task or script of the project's own, or an agent, may run any check.
    const isOpaque = (attempt: Attempt): boolean =>
      attempt.isUnread
        ? attempt.action !== "Explore" && !isReviewer(attempt.action)
        : isChecking(work.action) && attempt.action.startsWith("run ") &&
          !this.#steps.some((step) => isSeen(step, [attempt]));
    const instead = tried.find((attempt) => covers(attempt, work) !== "no" || isOpaque(attempt));
    if (instead) return `${instead.action} may have done it`;
    return earlier.isWhole ? undefined : "the conversation was too long to read back";
  }

  verdictOn(step: Step): Verdict {
    const { id, optional } = step;
    const { certain, possible } = this.#branches;
    const { owners } = nodeOf(this.#graph, id);
    const isCalledFor = owners.some((owner) => this.#attemptsOf(owner).some(({ result }) => result === "failed"));
    if (!possible.has(id) && !isCalledFor) return { state: "skipped" };

    const actions = actionsOf(step);
    const isDue = !optional && (certain.has(id) || isCalledFor);
    if (!isDue && actions.length > 0 && !isSeen(step, this.#evidence.attempts)) return { state: "skipped" };
    if (actions.length === 0) return { state: optional ? "skipped" : "unverified" };

    const delivery = this.#deliveryAfter(id);
    const valid = this.#stillValid(delivery);
    const tried = (work: Work): Attempt[] =>
      isChecking(work.action) || isReviewer(work.action)
        ? [...valid, ...this.#evidence.attempts]
        : this.#evidence.attempts;
    const lasts = actions.map((work) => attemptsAt(work, tried(work), this.#steps).at(-1));
    const failure = lasts.find((last) => last?.result === "failed");
    if (failure) return { state: "failed", ...(failure.error && { note: failure.error }) };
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
export function judgeSteps(workflow: Workflow, evidence: Evidence): JudgedStep[] {
  const judge = new Judge(workflow, evidence);
  return workflow.composition.steps.map((step) => ({ id: step.id, ...judge.verdictOn(step) }));
}
