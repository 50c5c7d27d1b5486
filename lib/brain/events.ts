// What a brain run's journal holds. Decisions are stored as they were read, so a change to the parser rewrites no past.
import type { Models } from "../hosts/launch.ts";
import type { JournalFormat } from "../run/journal.ts";
import type { Verdict } from "../run/result_line.ts";
import type { Spend } from "../run/spend.ts";
import { isObject } from "../system/json.ts";
import { type Language, LANGUAGES } from "../text/language.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";
import { type Decision, STATUSES } from "./decision/decision.ts";
import { TASK_ID, WORKER_MODELS } from "./decision/tasks.ts";

/** Who dispatches, and within what bounds. */
export interface Setup {
  driver: "headless" | "conversation";
  host: HostName;
  /** The conversation that dispatches. */
  session?: string | undefined;
  allow: string[];
  maxCostUsd?: number | undefined;
  /** The round after which the run pauses. */
  maxRounds: number;
  jobs: number;
}

export interface Goal {
  text: string;
  /** What the conversation knew besides. */
  context: string;
  language: Language;
  /** The rounds that the folder held before mo took it over. */
  earlierRounds: number;
}

/** Why a task has no report of its worker's own making, or one that does not tell all. */
export type Ending = "reported" | "reply-only" | "no-verdict" | "crashed" | "blocked" | "withheld";

export type Happening =
  | { type: "begun"; goal: Goal; setup: Setup; seal: string }
  | { type: "resumed"; setup: Setup; seal: string }
  | { type: "brain-started" }
  | { type: "worker-started"; task: string }
  | { type: "identified"; agent: number; session: string }
  | { type: "consulted" }
  | { type: "decided"; text: string; decision: Decision }
  | { type: "malformed"; text: string; fault: string }
  /** The agent is gone with its work undone. A brain gets a successor, and a task another worker. */
  | { type: "lost"; agent: number; reason: string }
  | { type: "task-ended"; task: string; verdict: Verdict; ending: Ending; note: string }
  | { type: "used"; agent: number; models: Models; spend: Spend }
  | { type: "said"; id: string; text: string; autonomous: boolean }
  | { type: "noted"; text: string }
  | { type: "stopped"; status: "failed" | "cancelled"; reason: string };

export type BrainEvent = Happening & { at: string };

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const flag: Check = (value) => typeof value === "boolean";
const amount: Check = (value) => typeof value === "number" && value >= 0;
const count: Check = (value) => amount(value) && Number.isSafeInteger(value);
const positive: Check = (value) => count(value) && value !== 0;
const optional = (check: Check): Check => (value) => value === undefined || check(value);
const oneOf = (...values: unknown[]): Check => (value) => values.includes(value);
const listOf = (check: Check): Check => (value) => Array.isArray(value) && value.every(check);
const shape = (fields: Record<string, Check>): Check => (value) =>
  isObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]));

// The journal may have come with a clone, and a task's id becomes part of a path.
const taskId: Check = (value) => typeof value === "string" && TASK_ID.test(value);

const setup = shape({
  driver: oneOf("headless", "conversation"),
  host: oneOf(...HOST_NAMES),
  session: optional(text),
  allow: listOf(text),
  maxCostUsd: optional(amount),
  maxRounds: positive,
  jobs: positive,
});

const task = shape({
  id: taskId,
  title: text,
  model: oneOf(...WORKER_MODELS),
  askedForFable: flag,
  after: listOf(taskId),
  retryOf: optional(text),
  text,
});

const decision = shape({
  status: oneOf(...STATUSES),
  analysis: text,
  rulings: text,
  message: text,
  tasks: listOf(task),
});

const models = shape({
  requested: optional(text),
  resolved: optional(text),
  answered: (value) => value === "not verified" || listOf(text)(value),
});

const FIELDS: Record<Happening["type"], Record<string, Check>> = {
  "begun": {
    goal: shape({ text, context: text, language: oneOf(...LANGUAGES), earlierRounds: count }),
    setup,
    seal: text,
  },
  "resumed": { setup, seal: text },
  "brain-started": {},
  "worker-started": { task: taskId },
  "identified": { agent: positive, session: text },
  "consulted": {},
  "decided": { text, decision },
  "malformed": { text, fault: text },
  "lost": { agent: positive, reason: text },
  "task-ended": {
    task: taskId,
    verdict: oneOf("OK", "FAILED", "BLOCKED"),
    ending: oneOf("reported", "reply-only", "no-verdict", "crashed", "blocked", "withheld"),
    note: text,
  },
  "used": { agent: positive, models, spend: shape({ tokens: amount, costUsd: optional(amount) }) },
  "said": { id: text, text, autonomous: flag },
  "noted": { text },
  "stopped": { status: oneOf("failed", "cancelled"), reason: text },
};

export const BRAIN_JOURNAL: JournalFormat<BrainEvent> = {
  name: "mo-brain",
  version: 1,
  parse(line) {
    const fields = Object.entries(FIELDS).find(([type]) => type === line.type)?.[1];
    return fields && shape({ ...fields, at: text })(line) ? line as unknown as BrainEvent : undefined;
  },
};
