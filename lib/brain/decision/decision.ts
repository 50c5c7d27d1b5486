// Reads a decision. A model wrote it, so the form is taken loosely and the meaning strictly.
import { BOLD, parseLines, type ReplyLine, textOf, unwrapped } from "./lines.ts";
import { type Fault, isTaskHeading, readTasks, type TaskSpec } from "./tasks.ts";

export const STATUSES = ["CONTINUE", "ASK_USER", "DONE"] as const;

export type DecisionStatus = typeof STATUSES[number];

export interface BrainDecision {
  status: DecisionStatus;
  analysis: string;
  rulings: string;
  /** The question of ASK_USER, or the summary of DONE. */
  message: string;
  tasks: TaskSpec[];
}

export interface DecisionContext {
  round: number;
  mayAsk: boolean;
}

export const MAX_DECISION_LENGTH = 500_000;

const STATUS_LABEL = /^(?:status|状态)\s*(?::\s*|$)/;
const STATUS_WORD =
  /^(?:(continue|继续)|(ask[ _-]?user|询问用户|问用户)|done|已?完成)(?![\w\u4e00-\u9fff]|\s*(?:[|/]|or\b))/;

const SECTIONS = {
  analysis: /^(?:analysis|分析)\s*(?:\([^)]*\))?\s*(?::\s*|$)/,
  rulings: /^(?:rulings?|(?:大脑)?裁定)\s*(?:\([^)]*\))?\s*(?::\s*|$)/,
  question: /^(?:questions?(?: for the user)?|(?:给用户的)?问题|提问)\s*(?:\([^)]*\))?\s*(?::\s*|$)/,
  summary: /^(?:(?:final )?summary|(?:最终)?总结)\s*(?:\([^)]*\))?\s*(?::\s*|$)/,
};

type SectionName = keyof typeof SECTIONS;

function statusAt(lines: ReplyLine[], at: number): DecisionStatus | undefined {
  const { folded = "" } = lines[at] ?? {};
  const label = STATUS_LABEL.exec(folded)?.[0];
  if (label === undefined) return undefined;
  const value = folded.slice(label.length) || lines.slice(at + 1, at + 3).find(({ folded }) => folded)?.folded;
  const word = STATUS_WORD.exec(value ?? "");
  return word ? word[1] ? "CONTINUE" : word[2] ? "ASK_USER" : "DONE" : undefined;
}

function isSection(line: ReplyLine, ...names: SectionName[]): boolean {
  return line.level > 0 && names.some((name) => SECTIONS[name].test(line.folded));
}

function readStatus(lines: ReplyLine[]): DecisionStatus | Fault {
  const all = lines.map((_, at) => statusAt(lines, at));
  // A later line may be about something else, such as an earlier task.
  const body = lines.findIndex((line) => isTaskHeading(line) || isSection(line, "analysis", "question", "summary"));
  const opening = all.slice(0, body < 0 ? undefined : body).filter((status) => status !== undefined);
  const [status, other] = new Set(opening.length > 0 ? opening : all.filter((status) => status !== undefined));
  if (other) return { fault: `It gives two statuses, ${status} and ${other}` };
  return status ?? { fault: 'It has no line "Status: CONTINUE", "Status: ASK_USER" or "Status: DONE"' };
}

function linesOf(text: string): ReplyLine[] {
  const lines = parseLines(text.replace(/^\ufeff/, "").split("\n"));
  const filled = lines.filter(({ raw }) => raw.trim());
  const isWrapped = filled[0]?.isFence && filled.at(-1)?.isFence;
  const hasStatus = (some: ReplyLine[]): boolean => some.some((_, at) => statusAt(some, at));
  if (!isWrapped && hasStatus(lines)) return lines;
  const inner = unwrapped(lines);
  return hasStatus(inner) ? inner : lines;
}

/** The sections under the highest headings that `opens` picks. Each goes on until the next, or one that `closes`. */
function sectionsOf(
  lines: ReplyLine[],
  opens: (line: ReplyLine) => boolean,
  closes: (line: ReplyLine, level: number) => boolean,
): ReplyLine[][] {
  const level = lines.reduce((highest, line) => opens(line) ? Math.min(highest, line.level) : highest, BOLD);
  const sections: ReplyLine[][] = [];
  let current: ReplyLine[] | undefined;
  for (const line of lines) {
    if (line.level === level && opens(line)) sections.push(current = []);
    else if (closes(line, level)) current = undefined;
    current?.push(line);
  }
  return sections;
}

/** A section's text, with what its heading says after the label. */
function bodyOf(name: SectionName, sections: ReplyLine[][]): string {
  return sections.map(([heading, ...rest]) => {
    const label = SECTIONS[name].exec(heading?.folded ?? "")?.[0] ?? "";
    const inline = label === heading?.folded ? "" : heading?.raw.replace(/^[^:：]*[:：][\s*_]*/, "").trimEnd();
    return [inline, textOf(rest)].filter(Boolean).join("\n");
  }).filter(Boolean).join("\n\n");
}

function aside(lines: ReplyLine[], name: "analysis" | "rulings"): string {
  const closes = (line: ReplyLine, level: number): boolean =>
    (isTaskHeading(line) && (line.level < BOLD || level === BOLD)) ||
    (line.level <= level && isSection(line, "analysis", "rulings", "question", "summary"));
  return bodyOf(name, sectionsOf(lines, (line) => isSection(line, name), closes));
}

const closesMain = (line: ReplyLine, level: number): boolean =>
  line.level <= level && isSection(line, "analysis", "rulings");

/** The decision in a reply of the brain's, or what is wrong with it, in a sentence for the brain. */
export function parseDecision(text: string, { round, mayAsk }: DecisionContext): BrainDecision | Fault {
  if (text.length > MAX_DECISION_LENGTH) return { fault: `It is longer than ${MAX_DECISION_LENGTH} characters` };
  const lines = linesOf(text);
  const status = readStatus(lines);
  if (typeof status !== "string") return status;
  const common = { status, analysis: aside(lines, "analysis"), rulings: aside(lines, "rulings") };
  if (status === "CONTINUE") {
    // In "**Task T1** passed", bold type only stresses a word.
    const opens = (line: ReplyLine): boolean =>
      isTaskHeading(line) && (line.level < BOLD || /[:：]|\*\*\s*$/.test(line.raw));
    const tasks = readTasks(sectionsOf(lines, opens, closesMain), round);
    return "fault" in tasks ? tasks : { ...common, message: "", tasks };
  }
  if (status === "ASK_USER" && !mayAsk) {
    return { fault: 'ASK_USER is not available in autonomous mode: decide it yourself, under "## Rulings"' };
  }
  const [name, heading] = status === "DONE" ? ["summary", "Summary"] as const : ["question", "Question"] as const;
  const sections = sectionsOf(lines, (line) => isSection(line, name), closesMain);
  const message = bodyOf(name, sections);
  if (!message) return { fault: `${status} needs a "## ${heading}" section with text in it` };
  const level = Math.min(sections[0]?.[0]?.level ?? 0, BOLD - 1);
  if (lines.some((line) => line.level <= level && isTaskHeading(line))) {
    return { fault: `It says ${status} and also gives a task, which only CONTINUE may do` };
  }
  return { ...common, message, tasks: [] };
}
