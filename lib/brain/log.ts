import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { roundName } from "./decision/tasks.ts";
import type { BrainEvent } from "./events.ts";
import { userFile } from "./file_names.ts";
import { repeatedFailures } from "./moves.ts";
import { clockTime } from "./roster.ts";
import { type BrainState, currentTasks, roundCount } from "./state.ts";
import { wordsFor } from "./wording.ts";

function entriesOf(state: BrainState, event: BrainEvent): string[][] {
  const [say, tasks] = [wordsFor(state), currentTasks(state)];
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

/** What the log says of an event that has just been applied: time, round, action and state. */
export function logLines(state: BrainState, event: BrainEvent): string[] {
  const round = roundName(Math.max(1, roundCount(state) + (/^(?:malformed|brain-started)$/.test(event.type) ? 1 : 0)));
  return entriesOf(state, event).map((parts) =>
    [clockTime(event.at), round, ...parts.filter(Boolean).map((part) => oneLine(redact(part), 600))].join(" | ")
  );
}
