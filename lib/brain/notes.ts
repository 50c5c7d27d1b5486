// The Markdown records, as the state implies them. Only the reports are not: workers write those.
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { auditLine, auditOf } from "./audit.ts";
import { roundName } from "./decision/tasks.ts";
import type { BrainEvent } from "./events.ts";
import { decisionFile, FINAL_FILE, GOAL_FILE, LOG_FILE, ROSTER_FILE, taskFile, userFile } from "./file_names.ts";
import { repeatedFailures } from "./moves.ts";
import { clockTime, rosterTable } from "./roster.ts";
import { type BrainState, currentTasks, roundCount } from "./state.ts";
import { wordingOf } from "./wording.ts";

export interface Note {
  name: string;
  text: string;
  /** It grows with the run. Any other is written once, and a person's later edit of it stands. */
  grows?: true;
}

function document(...blocks: (string | false)[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The brain's summary, then every ruling of the run, so that the user can check them in one place. */
export function finalText(state: BrainState): string {
  const rulings = state.rounds.filter(({ decision }) => decision.rulings)
    .map(({ number, decision }) => `### ${roundName(number)}\n\n${decision.rulings}`);
  const summary = state.rounds.at(-1)?.decision.message ?? "";
  return document(summary, rulings.length > 0 && `## ${wordingOf(state).rulings}`, ...rulings);
}

function userNotes(state: BrainState): Note[] {
  const say = wordingOf(state);
  const questions = state.rounds.filter(({ decision }) => decision.status === "ASK_USER");
  return [...new Set([...questions.map(({ number }) => number), ...state.messages.map(({ round }) => round)])].map(
    (number) => {
      const question = questions.find((round) => round.number === number)?.decision.message;
      const asked = question !== undefined && `## ${say.question}\n\n${question}`;
      const messages = state.messages.filter(({ round }) => round === number);
      const blocks = messages.map(({ text, isAnswer, autonomous }) =>
        [text && `## ${isAnswer ? say.answer : say.interjection}`, text, autonomous && `> ${say.autonomy}`].filter(
          Boolean,
        ).join("\n\n")
      );
      const answer = Math.max(0, messages.findIndex(({ isAnswer }) => isAnswer));
      const text = document(
        `# ${say.user(roundName(number))}`,
        ...blocks.slice(0, answer),
        asked,
        ...blocks.slice(answer),
      );
      return { name: userFile(number), text, grows: true };
    },
  );
}

function rosterText(state: BrainState): string {
  const say = wordingOf(state);
  const evidence = (): string => auditOf(state).map((row) => `- #${row.agent} ${auditLine(state, row)}`).join("\n");
  return document(`# ${say.roster}`, rosterTable(state), ...state.finishedAt ? [`## ${say.audit}`, evidence()] : []);
}

export function notesOf(state: BrainState, log: string[]): Note[] {
  const [say, { text, context }] = [wordingOf(state), state.goal];
  return [
    { name: GOAL_FILE, text: document(`# ${say.goal}`, text, context && `## ${say.context}`, context) },
    ...state.rounds.flatMap(({ number, text, tasks }) => [
      { name: decisionFile(number), text },
      ...tasks.map((task) => ({ name: taskFile(task), text: document(task.text) })),
    ]),
    ...userNotes(state),
    { name: ROSTER_FILE, text: rosterText(state), grows: true },
    { name: LOG_FILE, text: document(`# ${say.log}`, log.map((line) => `- ${line}`).join("\n")), grows: true },
    ...state.finishedAt ? [{ name: FINAL_FILE, text: finalText(state) }] : [],
  ];
}

function entriesOf(state: BrainState, event: BrainEvent): string[][] {
  const [say, tasks] = [wordingOf(state), currentTasks(state)];
  const task = tasks.find(({ id }) => "task" in event && id === event.task);
  switch (event.type) {
    case "begun":
      return [[say.begun, event.setup.host]];
    case "resumed":
      return [[say.resumed(event.setup.maxRounds), event.setup.host]];
    case "brain-started":
      return [[state.agents.length > 1 || roundCount(state) > 0 ? say.successor : say.brainStarted]];
    case "worker-started":
      return task ? [[say.workerStarted(task.name, task.model)]] : [];
    case "decided":
      return [
        [say.decision, [event.decision.status, ...tasks.map(({ id }) => id)].join(" ")],
        ...tasks.filter(({ askedForFable }) => askedForFable).map(({ name }) => [say.noFable(name)]),
      ];
    case "malformed":
      return [[say.malformed, event.fault]];
    case "lost":
      return [[say.lost(event.agent), event.reason]];
    case "task-ended":
      return [
        [task?.name ?? event.task, event.verdict, say.endings[event.ending], event.note],
        ...repeatedFailures(state).filter((attempts) => attempts.at(-1) === task)
          .map((attempts) => [say.repeated(attempts.map(({ name }) => name).join(", "))]),
      ];
    case "said": {
      const { isAnswer = false, round = 1 } = state.messages.at(-1) ?? {};
      return [
        ...event.text ? [[isAnswer ? say.answer : say.interjection, userFile(round)]] : [],
        ...event.autonomous ? [[say.autonomy]] : [],
      ];
    }
    case "noted":
      return [[event.text]];
    case "stopped":
      return [[say.stopped, event.reason]];
    case "identified":
    case "consulted":
    case "used":
      return [];
  }
}

/** What there is to say of an event that has just been applied: a list of lines, each in its parts. */
export function logEntries(state: BrainState, event: BrainEvent): string[][] {
  return entriesOf(state, event).map((parts) => parts.filter(Boolean).map((part) => oneLine(redact(part), 600)));
}

/** The same as the log has it, after the time and the round. */
export function logLines(state: BrainState, event: BrainEvent): string[] {
  const round = roundName(Math.max(1, roundCount(state) + (/^(?:malformed|brain-started)$/.test(event.type) ? 1 : 0)));
  return logEntries(state, event).map((parts) => [clockTime(event.at), round, ...parts].join(" | "));
}
