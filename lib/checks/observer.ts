// Compares a turn with the workflow that it was offered. A hook loads this only for a turn that had an offer.
import type { ReadTurn } from "../hosts/conversation.ts";
import { findProject } from "../projects/known_projects.ts";
import { shortHash } from "../system/hash.ts";
import type { Scope } from "../system/project.ts";
import { type Language, languageOf } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { type Delivery, deliveryOf } from "../turns/action_kinds.ts";
import type { ObservedRun } from "../turns/evidence.ts";
import { storableRun } from "../turns/storable.ts";
import type { Turn } from "../turns/turn.ts";
import { builtInPath } from "../workflow/folders.ts";
import { loadIndex } from "../workflow/index/load.ts";
import { checkText, readWorkflowFile } from "../workflow/read_file.ts";
import { STARTERS } from "../workflow/starters.ts";
import { rulesOf, type Workflow } from "../workflow/workflow.ts";
import { type Timeline, untilEndOf } from "./act.ts";
import { readBack } from "./history.ts";
import { StepJudge, type StepLack } from "./step_states.ts";
import { workspaceAt } from "./workspace.ts";

export interface MissedStep {
  id: string;
  commands: string;
  hasFailed: boolean;
}

/** The steps that a delivery went ahead without, in words fit to be shown. */
export interface Miss {
  /** The id of the turn. */
  turn: string;
  workflow: string;
  steps: MissedStep[];
  /** The action that went ahead. */
  delivery: string;
  kind: Delivery;
  /** Whether the model is to be sent back for them. */
  strict: boolean;
  language: Language;
}

export interface Observation {
  /** The `ruleKey` of each rule that the offer held. */
  rules: string[];
  run?: ObservedRun;
  miss?: Miss;
}

export interface ObserveOptions {
  home: string;
  /** The root of the worktree that the conversation is in. */
  root: string;
  transcript: string;
  /** The `performance.now()` time at which to stop reading. */
  deadline: number;
  /** The steps that the user has been told were left out of this turn. */
  caught?: string[] | undefined;
}

/** The offer of a stepped workflow names the command that steps it. A line of its rules or of a diff does not count. */
const STEP_COMMAND = /^(?![-+ @]).*\bmo\S{0,8} step (?:start|next|done)\b/m;

const squeezed = (text: string): string => text.replace(/\s+/g, "");

export function ruleKey(rule: string): string {
  return shortHash(squeezed(rule)).slice(0, 8);
}

/** Changes whenever a step does. */
export function stepsVersion({ composition }: Workflow): string {
  return shortHash(JSON.stringify(composition.steps)).slice(0, 8);
}

/** The index knows which file is in force and whether it may be strict, and spares parsing all the others. */
async function findOffered(
  scope: Scope,
  name: string,
  deadline: number,
): Promise<{ workflow: Workflow; strict: boolean } | undefined> {
  const entry = (await loadIndex(scope, deadline)).entries.find((one) => one.name === name);
  if (!entry) return undefined;
  const [, starter] = Object.entries(STARTERS).find(([file]) => builtInPath(file) === entry.path) ?? [];
  const { workflow } = starter ? checkText(starter, entry.path) : readWorkflowFile(entry.path);
  return workflow && { workflow, strict: entry.strict };
}

function isStepped(workflow: Workflow, { started, continued, offer }: Turn): boolean {
  return workflow.stepped || started !== undefined || continued || STEP_COMMAND.test(offer?.text ?? "");
}

/** What a call lacks, given the place where its acts begin, if the turn was offered this strict workflow whole. */
export type StrictJudge = (timeline: Timeline, start: number) => StepLack[];

export async function strictJudge(scope: Scope, name: string, deadline: number): Promise<StrictJudge | undefined> {
  const { workflow, strict } = await findOffered(scope, name, deadline) ?? {};
  if (!workflow || !strict) return undefined;
  return (timeline, start) => {
    const turn = timeline.acts[start]?.turn;
    const isObserved = turn?.offer?.workflow === name && !isStepped(workflow, turn);
    return isObserved ? new StepJudge(workflow, timeline, turn).lacksOfCall(start) : [];
  };
}

/** Undefined if the turn had no offer, or its workflow is no longer in force. */
export async function observe({ turn, start }: ReadTurn, options: ObserveOptions): Promise<Observation | undefined> {
  const { home, root, transcript, deadline, caught = [] } = options;
  const { offer, host, cwd = root } = turn;
  const found = offer && await findOffered({ home, project: findProject(root, home) }, offer.workflow, deadline);
  if (!found) return undefined;
  const { workflow, strict } = found;
  const offered = squeezed(offer.text);
  const rules = rulesOf(workflow).filter((rule) => offered.includes(squeezed(rule))).map(ruleKey);
  if (isStepped(workflow, turn)) return { rules };

  const source = { host, transcript, cwd, deadline, workspace: workspaceAt(root) };
  const { answer: steps } = await readBack(source, (history) => {
    const own = history.requests.find((request) => request.turn.id === turn.id)?.turn;
    const judge = own && new StepJudge(workflow, untilEndOf(own, history), own);
    const answer = judge?.isFollowed
      ? workflow.composition.steps.map((step) => judge.stateOf(step, strict && caught.includes(step.id)))
      : undefined;
    return { answer, isSettled: !answer?.some(({ lack }) => lack?.state === "unread") };
  }, start.offset) ?? {};
  if (!steps) return { rules };
  const lacks = steps.flatMap(({ lack }) => lack && lack.state !== "unread" ? lack : []);
  const delivery = lacks[0]?.delivery.action ?? "";
  const kind = deliveryOf(delivery);
  const miss = kind && {
    turn: turn.id,
    workflow: workflow.name,
    steps: lacks.map(({ id, need, state }) => ({
      id,
      commands: oneLine(redact(need), 200),
      hasFailed: state === "failed",
    })),
    delivery,
    kind,
    strict,
    language: languageOf(turn.prompt),
  };
  const run = storableRun({ version: stepsVersion(workflow), steps: steps.map(({ lack: _, ...step }) => step) });
  return { rules, run, ...(miss && { miss }) };
}
