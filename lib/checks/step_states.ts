// The state of each step of a workflow, from what a turn tried. A false `missed` is worse than none, so in doubt a step
// is `unverified`.
import { deliveryOf, isChecking, isReviewer } from "../turns/action_kinds.ts";
import type { ObservedStep } from "../turns/evidence.ts";
import type { Turn } from "../turns/turn.ts";
import { buildGraph, descendantsOf, type Graph, nodeOf } from "../workflow/graph.ts";
import type { Step, Workflow } from "../workflow/workflow.ts";
import { type Act, hasRun, type Timeline } from "./act.ts";
import { isHere, type Lack } from "./judge.ts";
import { type Routes, routesOf } from "./routes.ts";
import { BY_HOOK, type Need, type Standing, standingOf } from "./standing.ts";
import { commandsFor, doesWork, safeguardsOf, type Work, workOf } from "./step_actions.ts";
import { isWaived } from "./waivers.ts";

/** A step that a delivery comes without. Its `need` is how to do it, as the workflow has that. */
export interface StepLack extends Lack {
  id: string;
  delivery: Act;
}

export interface SeenStep extends ObservedStep {
  lack?: StepLack;
}

/** Whether a turn that follows the workflow is bound to show it, by starting a stepped run or by a step's action. */
export function isTraceable(workflow: Workflow): boolean {
  const graph = buildGraph(workflow);
  const { certain } = routesOf(graph, []);
  return workflow.stepped ||
    [...graph.nodes.values()].some(({ id, step, loopRoutes }) =>
      step.kind === "input" || loopRoutes.length > 0 || (certain.has(id) && !step.optional && workOf(step).length > 0)
    );
}

const isLacking = ({ state }: Standing): boolean => state === "missing" || state === "stale" || state === "unread";

/** A workflow beside a turn whose acts are the timeline's last. */
export class StepJudge {
  readonly #timeline: Timeline;
  readonly #turn: Turn;
  /** The place of the turn's first act. */
  readonly #start: number;
  /** The place of its first act after the offer. What went ahead before that was not held to the workflow. */
  readonly #offered: number;
  readonly #graph: Graph<Step>;
  readonly #work: Map<string, Work[]>;
  /** The places of the turn's attempts at each step. */
  readonly #attempts: Map<string, number[]>;
  readonly #routes: Routes;

  constructor(workflow: Workflow, timeline: Timeline, turn: Turn) {
    const { steps } = workflow.composition;
    this.#timeline = timeline;
    this.#turn = turn;
    this.#start = timeline.acts.findLastIndex((act) => act.turn !== turn) + 1;
    const earlier = new Set(turn.calls.slice(0, turn.offer?.after ?? 0));
    this.#offered = timeline.acts.findLastIndex(({ call }) => earlier.has(call)) + 1;
    this.#graph = buildGraph(workflow);
    this.#work = new Map(steps.map((step) => [step.id, workOf(step)]));
    this.#attempts = new Map(steps.map(({ id }) => {
      const needs = this.#workOf(id).map((work) => this.#need(work));
      const isAttempt = (act: Act): boolean => hasRun(act) && needs.some((need) => need.isMetBy(act) === "yes");
      return [id, timeline.acts.flatMap((act, at) => at >= this.#start && isAttempt(act) ? at : [])];
    }));
    this.#routes = routesOf(this.#graph, steps.map(({ id }) => id).filter((id) => this.#attemptsAt(id).length > 0));
  }

  /** Whether the turn went on to do anything that one of the steps does. */
  get isFollowed(): boolean {
    return [...this.#attempts.values()].some((places) => places.some((at) => at >= this.#offered));
  }

  #workOf(id: string): Work[] {
    return this.#work.get(id) ?? [];
  }

  #attemptsAt(id: string): number[] {
    return this.#attempts.get(id) ?? [];
  }

  #need(work: Work): Need {
    const others = [...this.#work.values()].flat().filter((other) => other !== work);
    const { workspace } = this.#timeline;
    return {
      action: work.operation.action,
      isMetBy: (act) => doesWork(act, work, others, workspace),
      isForOther: (act) => others.some((other) => doesWork(act, other, [], workspace) === "yes"),
    };
  }

  /** The places of the turn's commits, pushes and releases that depend on a step. */
  #deliveriesAfter(id: string): number[] {
    const later = [...descendantsOf(this.#graph, id)].flatMap((one) => this.#attemptsAt(one));
    return this.#timeline.acts.flatMap((act, at) =>
      at >= this.#offered && later.includes(at) && deliveryOf(act.action) && isHere(act, this.#timeline) ? at : []
    );
  }

  /** Whether the workflow itself has the model edit between a step and that delivery, as it may after a review. */
  #editsAfter(id: string, delivery: number): boolean {
    return [...descendantsOf(this.#graph, id)].some((one) => {
      const { step } = nodeOf(this.#graph, one);
      return step.kind === "agent" && this.#workOf(one).length === 0 &&
        [...descendantsOf(this.#graph, one)].some((later) => this.#attemptsAt(later).includes(delivery));
    });
  }

  /** A check or a review counts from earlier in the conversation too. To repeat a command such as `npm version` does harm. */
  #standing(id: string, work: Work, to: number): Standing {
    const { action } = work.operation;
    const isCheck = isChecking(action) || isReviewer(action);
    const need = this.#need(work);
    const isDelivery = to < this.#timeline.acts.length;
    const goesStale = isDelivery &&
      (isChecking(action) || ((isCheck || action.startsWith("run ")) && !this.#editsAfter(id, to)));
    const inTurn = standingOf(need, this.#timeline, { from: this.#start, to, goesStale });
    return isCheck && inTurn.state === "missing" ? standingOf(need, this.#timeline, { to, goesStale: true }) : inTurn;
  }

  #isCalledFor(id: string): boolean {
    const hasFailed = (owner: string): boolean =>
      this.#attemptsAt(owner).some((at) => this.#timeline.acts[at]?.result === "failed");
    return nodeOf(this.#graph, id).owners.some(hasFailed);
  }

  #isDue({ id, optional }: Step): boolean {
    return !optional && (this.#routes.certain.has(id) || this.#isCalledFor(id));
  }

  #isWaived(id: string, { operation }: Work): boolean {
    return isWaived(this.#turn, id, operation.action);
  }

  /** What the delivery at that place lacks of a step. A `tool` step takes all its actions, and any other step one. */
  #lackAt(step: Step, to: number): StepLack | undefined {
    const [{ id }, delivery] = [step, this.#timeline.acts[to]];
    const all = safeguardsOf(step, this.#workOf(id)).map((work) => ({ work, ...this.#standing(id, work, to) }));
    const owed = all.filter(({ work }) => !this.#isWaived(id, work));
    const [failed, left] = [owed.filter(({ state }) => state === "failed"), owed.filter(isLacking)];
    const isLeftOut = this.#isDue(step) && (step.kind === "tool" || left.length === all.length);
    const faults = failed.length > 0 ? failed : isLeftOut ? left : [];
    const need = commandsFor(step, faults.map(({ work }) => work.operation)).join("; ");
    return delivery && faults[0] && { id, need, state: faults[0].state, delivery };
  }

  /** The steps that the call whose acts begin at that place, and end the timeline, would go ahead without. */
  lacksOfCall(start: number): StepLack[] {
    return [...this.#graph.nodes.values()].flatMap(({ id, step }) =>
      this.#deliveriesAfter(id).filter((at) => at >= start).map((at) => this.#lackAt(step, at)).find(Boolean) ?? []
    );
  }

  /** A step's state by its last attempts before that place. */
  #stateAt(step: Step, to: number): SeenStep {
    const { id } = step;
    const standings = this.#workOf(id).map((work) => this.#standing(id, work, to));
    const attempts = standings.filter((standing) => "attempt" in standing);
    const failure = attempts.find(({ state }) => state === "failed")?.attempt.call;
    if (failure) return { id, state: "failed", ...(failure.error && { note: failure.error }) };
    if (attempts.length >= (step.kind === "tool" ? standings.length : 1)) {
      const isPassed = attempts.every(({ state }) => state === "passed");
      return isPassed ? { id, state: "succeeded" } : { id, state: "unverified", note: "its status is not known" };
    }
    const [note] = [
      ...standings.flatMap((standing) => standing.state === "doubt" ? standing.note : []),
      ...this.#workOf(id).some((work) => this.#isWaived(id, work)) ? ["you waived it"] : [],
    ];
    return { id, state: "unverified", ...(note && { note }) };
  }

  /** `mayMakeUp` is set if the model was sent back for the step, so that doing it late counts. */
  stateOf(step: Step, mayMakeUp: boolean): SeenStep {
    const [{ id, optional }, { acts }] = [step, this.#timeline];
    const isSeen = this.#attemptsAt(id).length > 0;
    if (!this.#routes.possible.has(id) && !this.#isCalledFor(id)) return { id, state: "skipped" };
    if (this.#workOf(id).length === 0) return { id, state: optional ? "skipped" : "unverified" };
    if (!isSeen && !this.#isDue(step)) return { id, state: "skipped" };

    const deliveries = this.#deliveriesAfter(id).filter((at) => acts[at]?.result === "passed");
    const last = deliveries.at(-1) ?? acts.length;
    const isLate = this.#attemptsAt(id).some((at) => at > last);
    if (isLate && (mayMakeUp || safeguardsOf(step, this.#workOf(id)).length === 0)) {
      return this.#stateAt(step, acts.length);
    }
    const lack = deliveries.map((at) => this.#lackAt(step, at)).find(Boolean);
    if (!lack) return this.#stateAt(step, last);
    if (lack.state === "failed") return { ...this.#stateAt(step, acts.indexOf(lack.delivery)), lack };
    if (lack.state === "unread") {
      return { id, state: "unverified", note: "the conversation was too long to read back", lack };
    }
    if (this.#turn.awaitsAgents || this.#turn.interrupted) {
      return { id, state: "unverified", note: "the turn had not ended" };
    }
    // A push may run, through its hook, what the commit before it went without.
    const final = this.#stateAt(step, last);
    return final.note === BY_HOOK ? final : { id, state: "missed", lack };
  }
}
