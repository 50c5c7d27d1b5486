// Compares a turn with the workflow that it was offered. A hook loads this only for a turn that had an offer.
import type { ReadTurn } from "../hosts/conversation.ts";
import { findProject } from "../projects/known_projects.ts";
import { shortHash } from "../system/hash.ts";
import type { Scope } from "../system/project.ts";
import { type Language, languageOf } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import type { ObservedRun } from "../turns/evidence.ts";
import { storableRun } from "../turns/storable.ts";
import { builtInPath } from "../workflow/folders.ts";
import { loadIndex } from "../workflow/index/load.ts";
import { checkText, readWorkflowFile } from "../workflow/read_file.ts";
import { STARTERS } from "../workflow/starters.ts";
import type { Workflow } from "../workflow/workflow.ts";
import { callsWithSubagents } from "./calls.ts";
import { readEarlier } from "./earlier.ts";
import { checksRunWith } from "./git_hooks.ts";
import { followsWorkflow, type SeenStep, stepStates } from "./step_states.ts";
import { waiversIn } from "./waivers.ts";

/** Steps that were left out, in words fit to be shown. */
export interface Miss {
  workflow: string;
  steps: { id: string; commands: string[] }[];
  /** The action that went ahead without them. */
  delivery: string;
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
}

/** The offer of a stepped workflow names the command that steps it. A line of its rules or of a diff does not count. */
const STEP_COMMAND = /^(?![-+ @]).*\bmo\S{0,8} step (?:start|next|done)\b/m;

const squeezed = (text: string): string => text.replace(/\s+/g, "");

export function rulesOf({ rules, composition: { steps } }: Workflow): string[] {
  return [...new Set([...rules, ...steps.flatMap((step) => step.rules)])];
}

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

function missIn(steps: SeenStep[]): Pick<Miss, "steps" | "delivery"> | undefined {
  const missed = steps.flatMap(({ id, miss }) => miss ? { id, ...miss } : []);
  return missed[0] && {
    delivery: missed[0].delivery.action,
    steps: missed.map(({ id, commands }) => ({ id, commands: commands.map((text) => oneLine(redact(text), 200)) })),
  };
}

/** Undefined if the turn had no offer, or its workflow is no longer in force. */
export async function observe({ turn, start }: ReadTurn, options: ObserveOptions): Promise<Observation | undefined> {
  const { home, root, transcript, deadline } = options;
  const { offer } = turn;
  const found = offer && await findOffered({ home, project: findProject(root, home) }, offer.workflow, deadline);
  if (!found) return undefined;
  const { workflow, strict } = found;
  const offered = squeezed(offer.text);
  const rules = rulesOf(workflow).filter((rule) => offered.includes(squeezed(rule))).map(ruleKey);
  const isStepped = workflow.stepped || turn.started !== undefined || turn.continued || STEP_COMMAND.test(offer.text);
  const calls = isStepped ? [] : callsWithSubagents(turn, transcript);
  if (!followsWorkflow(workflow, calls)) return { rules };

  const earlier = await readEarlier(transcript, start, deadline);
  const steps = stepStates(workflow, {
    calls,
    earlier,
    hasEnded: !turn.awaitsAgents && !turn.interrupted,
    isWaived: waiversIn(turn, earlier.said),
    checksRunWith: (action, call) => checksRunWith(action, call, root),
  });
  const miss = missIn(steps);
  return {
    rules,
    run: storableRun({ version: stepsVersion(workflow), steps: steps.map(({ miss: _, ...step }) => step) }),
    ...(miss && { miss: { ...miss, workflow: workflow.name, strict, language: languageOf(turn.prompt) } }),
  };
}
