// Memory and exports hold a turn's tool calls as two lists: `calls`, which has the operations in order, and `uses`,
// which has the calls with their outcomes. Nothing else sees that form.
import * as v from "valibot";
import { pipelinesOf } from "./shell/actions.ts";
import type { ShellWord } from "./shell/split.ts";
import { type Operation, operationsOf, OUTCOMES, type ToolCall } from "./tool_call.ts";

const text = v.exactOptional(v.string());
const flag = v.exactOptional(v.literal(true));

export const StoredOperationSchema = v.object({
  action: v.pipe(v.string(), v.nonEmpty()),
  batch: v.number(),
  command: text,
  file: text,
  agent: v.exactOptional(v.object({ type: v.string(), model: text, task: text })),
  /** Which of the turn's `uses` it was part of. */
  use: v.exactOptional(v.pipe(v.number(), v.minValue(0), v.integer())),
  passed: flag,
  /** Only from reader 1, which kept no `uses`, and put this on the last command of a failed line. */
  failed: flag,
});

export const StoredCallSchema = v.object({
  actions: v.array(v.string()),
  command: text,
  folder: text,
  file: text,
  outcome: v.picklist(OUTCOMES),
  error: text,
});

type StoredOperation = v.InferOutput<typeof StoredOperationSchema>;
export type StoredCall = v.InferOutput<typeof StoredCallSchema>;

/** A stored command is `cd FOLDER && WORDS`, or its words alone. It is split only when asked, which is seldom. */
const SPLIT_ON_DEMAND: Partial<Operation> & ThisType<Operation> = {
  get words(): ShellWord[] {
    return pipelinesOf(this.command ?? "").slice(0, 2).at(-1)?.[0]?.words ?? [];
  },
  get folder(): string {
    const [first, second] = pipelinesOf(this.command ?? "");
    return second && first?.[0]?.words.at(-1)?.value || "";
  },
};

/** The operation with the words and folder that its command's text gives. */
export function withWords(operation: Operation): Operation {
  return operation.command ? Object.assign(Object.create(SPLIT_ON_DEMAND), operation) : operation;
}

function callOf({ actions, command, file, ...rest }: StoredCall): ToolCall {
  const operations = actions.map((action, at) => at === 0 && file ? { action, file } : { action });
  return command ? { operations, commandLine: command, ...rest } : { operations, ...rest };
}

export function nestCalls(stored: StoredOperation[], uses: StoredCall[] = []): ToolCall[] {
  const whole = uses.map(callOf);
  const calls: ToolCall[] = [];
  let taken = 0;
  for (const { use = -1, passed, failed, ...fields } of stored) {
    const operation = withWords(fields);
    if (passed || failed) operation.result = passed ? "passed" : "failed";
    const operations = whole[use]?.operations;
    if (!operations) {
      calls.push({ operations: [operation], ...(fields.command && { commandLine: fields.command }) });
      continue;
    }
    const at = operations.findIndex(({ action, batch }) => action === fields.action && batch === undefined);
    operations[at < 0 ? operations.length : at] = operation;
    if (use >= taken) calls.push(...whole.slice(taken, taken = use + 1));
  }
  return calls.concat(whole.slice(taken));
}

export function storedCall({ operations, commandLine, folder, outcome = "unknown", error }: ToolCall): StoredCall {
  const file = commandLine ? undefined : operations[0]?.file;
  return {
    actions: operations.map(({ action }) => action),
    ...(commandLine && { command: commandLine }),
    ...(folder && { folder }),
    ...(file && { file }),
    outcome,
    ...(error && { error }),
  };
}

export function flattenCalls(calls: ToolCall[]): { calls: StoredOperation[]; uses?: StoredCall[] } {
  const whole = calls.filter(({ outcome }) => outcome);
  const places = new Map<Operation, number>();
  whole.forEach(({ operations }, use) => operations.forEach((operation) => places.set(operation, use)));
  const stored = operationsOf({ calls }).map((operation) => {
    const { action, batch, command, file, agent, result } = operation;
    const [flat, use]: [StoredOperation, number | undefined] = [{ action, batch }, places.get(operation)];
    if (command) flat.command = command;
    if (file) flat.file = file;
    if (agent) flat.agent = agent;
    if (use !== undefined) flat.use = use;
    if (result === "passed" || (result && use === undefined)) flat[result] = true;
    return flat;
  });
  return whole.length > 0 ? { calls: stored, uses: whole.map(storedCall) } : { calls: stored };
}
