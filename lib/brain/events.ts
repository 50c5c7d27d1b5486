// What a brain run's journal holds. Decisions are stored as they were read, so a change to the parser rewrites no past.
import * as v from "valibot";
import { DRIVER } from "../run/engine/events.ts";
import type { JournalFormat } from "../run/journal.ts";
import { SPEND } from "../run/spend.ts";
import { LANGUAGES } from "../text/language.ts";
import { HOST_NAMES } from "../turns/turn.ts";
import { STATUSES } from "./decision/decision.ts";
import { TASK_ID, WORKER_MODELS } from "./decision/tasks.ts";

const text = v.string();
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const positive = v.pipe(count, v.minValue(1));

// The journal may have come with a clone, and a task's id becomes part of a path.
const taskId = v.pipe(text, v.regex(TASK_ID));

const SETUP = v.object({
  driver: DRIVER,
  host: v.picklist(HOST_NAMES),
  /** The conversation that dispatches. */
  session: v.optional(text),
  allow: v.array(text),
  maxCostUsd: SPEND.entries.costUsd,
  /** The round after which the run pauses. */
  maxRounds: positive,
  jobs: positive,
  /** Named for this run, over the setting. */
  brainModel: v.optional(text),
});

/** Who dispatches, and within what bounds. */
export type Setup = v.InferOutput<typeof SETUP>;

const GOAL = v.object({
  text,
  /** What the conversation knew besides. */
  context: text,
  language: v.picklist(LANGUAGES),
  /** The rounds that the folder held before mo took it over. */
  earlierRounds: count,
});

export type Goal = v.InferOutput<typeof GOAL>;

const TASK = v.object({
  id: taskId,
  title: text,
  model: v.picklist(WORKER_MODELS),
  askedForFable: v.boolean(),
  after: v.array(taskId),
  retryOf: v.optional(text),
  text,
});

const DECISION = v.object({
  status: v.picklist(STATUSES),
  analysis: text,
  rulings: text,
  message: text,
  tasks: v.array(TASK),
});

const MODELS = v.object({
  requested: v.optional(text),
  resolved: v.optional(text),
  answered: v.union([v.literal("not verified"), v.array(text)]),
});

const ENDING = v.picklist(["reported", "reply-only", "no-verdict", "crashed", "blocked", "withheld"]);

/** Why a task has no report of its worker's own making, or one that does not tell all. */
export type TaskEnding = v.InferOutput<typeof ENDING>;

const CHANGE = v.variant("type", [
  v.object({ type: v.literal("begun"), goal: GOAL, setup: SETUP, seal: text }),
  v.object({ type: v.literal("resumed"), setup: SETUP, seal: text }),
  // Older journals name no model.
  v.object({ type: v.literal("brain-started"), model: v.optional(text, "fable") }),
  v.object({ type: v.literal("worker-started"), task: taskId }),
  v.object({ type: v.literal("identified"), agent: positive, session: text }),
  v.object({ type: v.literal("consulted") }),
  v.object({ type: v.literal("decided"), text, decision: DECISION }),
  v.object({ type: v.literal("malformed"), text, fault: text }),
  // The agent is gone with its work undone. A brain gets a successor, and a task another worker.
  v.object({ type: v.literal("lost"), agent: positive, reason: text }),
  v.object({
    type: v.literal("task-ended"),
    task: taskId,
    verdict: v.picklist(["OK", "FAILED", "BLOCKED"]),
    ending: ENDING,
    note: text,
  }),
  v.object({ type: v.literal("used"), agent: positive, models: MODELS, spend: SPEND }),
  v.object({ type: v.literal("said"), id: text, text, autonomous: v.boolean() }),
  v.object({ type: v.literal("noted"), text }),
  v.object({ type: v.literal("stopped"), status: v.picklist(["failed", "cancelled"]), reason: text }),
]);

export type BrainChange = v.InferOutput<typeof CHANGE>;

export type BrainEvent = BrainChange & { at: string };

export const BRAIN_JOURNAL: JournalFormat<BrainEvent> = {
  name: "mo-brain",
  version: 1,
  parse(line) {
    const { success, output } = v.safeParse(CHANGE, line);
    return success && typeof line.at === "string" ? { ...output, at: line.at } : undefined;
  },
};
