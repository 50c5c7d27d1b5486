// The Markdown records, as the state implies them. Only the reports are not: workers write those.
import { auditOf } from "./audit.ts";
import { roundName } from "./decision/tasks.ts";
import { decisionFile, FINAL_FILE, GOAL_FILE, LOG_FILE, ROSTER_FILE, taskFile, userFile } from "./file_names.ts";
import { rosterTable } from "./roster.ts";
import type { BrainState } from "./state.ts";
import { wordsFor } from "./wording.ts";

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
  return document(summary, rulings.length > 0 && `## ${wordsFor(state).rulings}`, ...rulings);
}

function userNotes(state: BrainState): Note[] {
  const say = wordsFor(state);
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
  const say = wordsFor(state);
  const evidence = (): string =>
    auditOf(state).map(({ agent, requested, answered, finding }) =>
      `- #${agent} ${requested} → ${answered.join(", ") || "?"}: ${say.findings[finding]}`
    ).join("\n");
  return document(`# ${say.roster}`, rosterTable(state), ...state.finishedAt ? [`## ${say.audit}`, evidence()] : []);
}

export function notesOf(state: BrainState, log: string[]): Note[] {
  const [say, { text, context }] = [wordsFor(state), state.goal];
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
