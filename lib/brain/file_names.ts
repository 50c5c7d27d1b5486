// The files of a run's folder.
import { roundName } from "./decision/tasks.ts";
import type { Task } from "./state.ts";

export const GOAL_FILE = "00-goal.md";
export const LOG_FILE = "log.md";
export const ROSTER_FILE = "agents.md";
export const FINAL_FILE = "FINAL.md";

/** The dispatcher's own, from which the Markdown files are written. */
export const JOURNAL_FILE = ".dispatcher/journal.jsonl";
export const PID_FOLDER = ".dispatcher/pids";
export const INBOX_FOLDER = ".dispatcher/inbox";

export const decisionFile = (round: number): string => `${roundName(round)}-brain.md`;
export const userFile = (round: number): string => `${roundName(round)}-user.md`;
export const taskFile = ({ name }: Task): string => `${name}-task.md`;
export const reportFile = ({ name }: Task): string => `${name}-report.md`;
