import { parseLines, type ReplyLine, textOf } from "./lines.ts";

export const WORKER_MODELS = ["opus", "sonnet", "haiku"] as const;

export type WorkerModel = typeof WORKER_MODELS[number];

export interface TaskSpec {
  /** `T1` to `T999`. It becomes part of file names. */
  id: string;
  title: string;
  model: WorkerModel;
  /** The brain asked for its own model, and got `opus`. */
  askedForFable: boolean;
  after: string[];
  /** `R02-T1`, or a bare `T1` for the latest earlier task of that id. */
  retryOf?: string | undefined;
  /** The task's part of the decision, verbatim. */
  text: string;
}

export interface Fault {
  fault: string;
}

export const MAX_TASKS = 50;

export const TASK_ID = /^T[1-9]\d{0,2}$/;

const HEADING =
  /^(?:(?:task|任务单?)\s*#?(?:r\d+-)?t?|(?:r\d+-)?t)0*([1-9]\d{0,2})(?:\s*$|\s*[:、—–]\s*|[.)-]?\s+(?:[-—–]\s+)?)/;
const BAD_HEADING = /^(?:task\s|任务)\s*((?=[^\s:]*[\d/\\.])[^\s:]+|[a-z])\s*(?::|$)/;
const SETTING = /^(?:(model|模型)|(after|depends[ -]on|依赖|前置(?:任务)?|之后)|retry[ -_]?of|重试自?)\s*:\s*(.*)$/;
const NOTHING = /^(?:[-—–]*|none|n\/a|no|default|无|没有|默认|缺省)$/;

export function roundName(round: number): string {
  return `R${String(round).padStart(2, "0")}`;
}

/** Whether the line is the heading of a task, or was meant as one. */
export function isTaskHeading({ level, folded }: ReplyLine): boolean {
  return level > 0 && (HEADING.test(folded) || BAD_HEADING.test(folded));
}

/** Whether the line is a task's `Model:`, `After:` or `Retry-of:`. */
export function isSettingLine(raw: string): boolean {
  return parseLines([raw]).some(({ folded }) => SETTING.test(folded));
}

function modelIn(value: string): Pick<TaskSpec, "model" | "askedForFable"> | undefined {
  const name = NOTHING.test(value) ? "opus" : /^(?:claude[- ])?(opus|sonnet|haiku|fable)(?![a-z])/.exec(value)?.[1];
  if (!name) return undefined;
  return { model: WORKER_MODELS.find((model) => model === name) ?? "opus", askedForFable: name === "fable" };
}

/** The tasks that a value names, each as `T1` or `R02-T1`; undefined if it holds anything else. */
function referencesIn(value: string): string[] | undefined {
  if (NOTHING.test(value)) return [];
  const found = value.replace(/\b(?:and|tasks?)\b|任务|和|与/g, " ").split(/[\s,、;&+[\]]+/).filter(Boolean)
    .map((word) => /^(?:r(\d{1,4})-)?t?0*(\d{1,3})$/.exec(word));
  if (found.includes(null)) return undefined;
  return found.map((parts) => `${parts?.[1] ? `${roundName(Number(parts[1]))}-` : ""}T${parts?.[2]}`);
}

/** Applies a `Model:`, `After:` or `Retry-of:` line, or says what is wrong with it. */
function applySetting(task: TaskSpec, [, model, after, rest = ""]: string[], round: number): string | undefined {
  const value = rest.replace(/\(.*|[.。]$/g, "").trim();
  if (model) {
    const chosen = modelIn(value);
    Object.assign(task, chosen);
    return chosen ? undefined : `${task.id} asks for the model "${rest}", which is not opus, sonnet or haiku`;
  }
  const references = referencesIn(value);
  if (after && !references) return `The After line of ${task.id} must list task ids, such as "After: T1, T2"`;
  const inRound = (id: string): string => id.replace(`${roundName(round)}-`, "");
  if (!after) task.retryOf ??= references?.[0];
  else task.after = [...new Set([...task.after, ...references ?? []].map(inRound))];
  return undefined;
}

function readTask(lines: ReplyLine[], round: number): TaskSpec | Fault {
  const [{ plain = "", folded = "" } = {}, ...body] = lines;
  const heading = HEADING.exec(folded);
  if (!heading) return { fault: `The heading "${plain}" has no usable task id: write "## Task T1: title"` };
  const [id, title] = [`T${heading[1]}`, plain.slice(heading[0].length).trim()];
  const task: TaskSpec = { id, title, model: "opus", askedForFable: false, after: [], text: textOf(lines) };
  let hasProse = false;
  for (const line of body) {
    const setting = SETTING.exec(line.folded);
    // Further down, "After: the page loads at once" is the task's own prose.
    const fault = setting ? applySetting(task, setting, round) : undefined;
    if (fault && !hasProse) return { fault };
    if (!setting && line.raw.trim()) hasProse = true;
  }
  return hasProse || title ? task : { fault: `${id} is empty: give its goal, background and acceptance criteria` };
}

function orderFault(tasks: TaskSpec[]): string | undefined {
  const ids = tasks.map(({ id }) => id);
  const twice = ids.find((id, i) => ids.indexOf(id) !== i);
  if (twice) return `Two tasks have the id ${twice}`;
  for (const { id, after } of tasks) {
    const unknown = after.find((other) => !ids.includes(other));
    if (unknown) return `${id} comes after ${unknown}, which is not a task of this round`;
  }
  for (let left = tasks; left.length > 0;) {
    const waiting = left.filter(({ after }) => left.some(({ id }) => after.includes(id)));
    if (waiting.length === left.length) {
      return `The After lines form a circle, so ${left.map(({ id }) => id).join(", ")} can never start`;
    }
    left = waiting;
  }
  return undefined;
}

/** Reads the sections that each begin with a task's heading. */
export function readTasks(sections: ReplyLine[][], round: number): TaskSpec[] | Fault {
  if (sections.length === 0) return { fault: 'CONTINUE needs at least one "## Task T1: title" section' };
  if (sections.length > MAX_TASKS) return { fault: `It has ${sections.length} tasks, and a round takes ${MAX_TASKS}` };
  const tasks: TaskSpec[] = [];
  for (const section of sections) {
    const task = readTask(section, round);
    if ("fault" in task) return task;
    tasks.push(task);
  }
  const fault = orderFault(tasks);
  return fault ? { fault } : tasks;
}
