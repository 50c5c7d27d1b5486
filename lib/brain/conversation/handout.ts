// What the dispatching model is told to do next.
import { modelCommand, quoteForModel } from "../../system/model_command.ts";
import { basename, join } from "../../system/path.ts";
import { NOTES } from "../folders.ts";
import { nextMove } from "../moves.ts";
import { brainPrompt, workerPrompt } from "../prompts.ts";
import { BRAIN_ROLE, WORKER_ROLE } from "../roles.ts";
import { rosterTable } from "../roster.ts";
import type { BrainRun } from "../run.ts";
import { type Agent, roundCount } from "../state.ts";
import { errorOf, outputOf, statusText } from "../user_text.ts";
import { awaited, tagOf } from "./observe.ts";

/** Where the model writes free text for mo, since text in a command's arguments brings up an approval prompt. */
export const INBOX_FILE = `${NOTES}/inbox.md`;

export interface AgentCall {
  tool: "Agent" | "SendMessage";
  input: Record<string, string>;
}

export interface HandoutOptions {
  /** The agents to be given their work now, and those for which that is overdue. */
  fresh: Agent[];
  overdue: Agent[];
  /** For the user: the roster if it has changed, and rulings. */
  showsRoster: boolean;
  news: string[];
  /** Whether mo's agent definitions are not loaded. */
  general: boolean;
}

function callFor(run: BrainRun, agent: Agent, general: boolean): AgentCall {
  const { task, session, model } = agent;
  const round = roundCount(run.state) + 1;
  if (!task && session) {
    return { tool: "SendMessage", input: { to: session, summary: `Round ${round}`, message: brainPrompt(run) } };
  }
  const role = task ? WORKER_ROLE : BRAIN_ROLE;
  const prompt = [tagOf(run, agent), general && role.text, task ? workerPrompt(run, task) : brainPrompt(run)];
  const input = {
    subagent_type: general ? "general-purpose" : role.type,
    model,
    description: `claude-brain ${task?.name ?? "brain"}`,
  };
  return { tool: "Agent", input: { ...input, prompt: prompt.filter(Boolean).join("\n\n") } };
}

function callLines(
  run: BrainRun,
  calls: AgentCall[],
  { overdue, general }: HandoutOptions,
  step: (name: string) => string,
): string[] {
  const [first] = calls;
  if (!first) return [];
  const lead = calls.length > 1 ? "Make these calls in one message" : "Make this call";
  const lines = [
    `${lead}, with exactly this input${overdue.length > 0 ? ", unless you already have" : ""}:`,
    ...calls.map(({ tool, input }) => `${tool} ${JSON.stringify(input)}`),
  ];
  if (first.tool === "SendMessage") {
    const lost = `${step("lost")} --agent ${awaited(run.state)[0]?.number}`;
    return [...lines, `ToolSearch("select:SendMessage") loads the tool. If the brain cannot be reached: ${lost}`];
  }
  if (!general) return [...lines, `If that agent type is unknown: ${step("next")} --general`];
  if (awaited(run.state).some(({ task }) => task)) return lines;
  return [
    ...lines,
    "Tell the user that only a prompt keeps this brain read-only. After a restart of Claude Code, the host will.",
  ];
}

/** The text for the model, and the tool calls in it. */
export function handout(run: BrainRun, due: HandoutOptions): { text: string; calls: AgentCall[] } {
  const { state, scope } = run;
  const step = (name: string): string => `${modelCommand(scope.home)} brain step ${name} ${quoteForModel(run.id)}`;
  const carried = due.general ? " --general" : "";
  const calls = state.stop ? [] : [...due.overdue, ...due.fresh].map((agent) => callFor(run, agent, due.general));
  const [move, error] = [nextMove(state), errorOf(state)];
  const show = (lead: string, ...texts: (string | false)[]): string => {
    const shown = [...due.news, ...texts].filter(Boolean).join("\n\n");
    return shown && `${lead}\n<for-user>\n${shown}\n</for-user>`;
  };
  const roster = show("Show the user all of this:", due.showsRoster && rosterTable(state));
  const instructions = (): string[] => {
    if (move.kind === "finish") {
      return [show("The run is over. Give the user this report, tables and all:", outputOf(state), statusText(run))];
    }
    if (error) {
      return [
        show("The run has stopped. Tell the user:", error, statusText(run)),
        `Only if they want to go on: ${step("resume")}`,
      ];
    }
    if (move.kind === "pause") {
      return [
        show("Show the user this, and ask whether to go on:", outputOf(state), statusText(run)),
        `Only if they say yes: ${step("resume")}${carried}`,
      ];
    }
    if (move.kind === "ask") {
      const after = `Never answer for them. Write their answer verbatim to ${
        join(run.folder, "..", basename(INBOX_FILE))
      }, then run: ${step("say")}${carried}`;
      return [roster, `Ask the user this, word for word:\n<question>\n${move.question}\n</question>`, after];
    }
    const numbers = awaited(state).map(({ number }) => `#${number}`).join(", ");
    const waiting = calls.length === 0 &&
      `Still at work: ${numbers}. If one is gone for good: ${step("lost")} --agent N`;
    return [
      roster,
      callLines(run, calls, due, step).join("\n"),
      waiting || "",
      `Wait for an agent to end, then run: ${step("next")}${carried}`,
    ];
  };
  return { text: instructions().filter(Boolean).join("\n\n"), calls };
}
