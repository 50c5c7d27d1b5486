// The roster as a terminal shows it: narrower than the table in the notes, and with what each agent is doing.
import { inRosterOrder, roleOf, standingOf } from "../../brain/roster.ts";
import type { Agent, BrainState } from "../../brain/state.ts";
import { wordingOf } from "../../brain/wording.ts";
import { clipToWidth, displayWidth, formatColumns } from "../../text/columns.ts";
import type { Size } from "../output.ts";
import { timeBetween } from "../run_progress.ts";

const MODEL_WIDTH = 16;
const MIN_ROLE_WIDTH = 7;

/** What the clock can grow to, so that a task's title is not cut anew as it does. */
const TIME_WIDTH = "59m 59s".length;

/** When the agent was given the work that it is doing now, if it is doing any. */
function busySince(state: BrainState, agent: Agent): string | undefined {
  if (standingOf(state, agent) !== "running") return undefined;
  return agent.task ? agent.startedAt : state.consultation?.at;
}

function stateWord(state: BrainState, agent: Agent): string {
  const [say, standing, { task }] = [wordingOf(state), standingOf(state, agent), agent];
  const words = { ...say.states, ...say.terminal.states };
  if (!task) return standing !== "running" ? words[standing] : state.consultation ? words.thinking : words.waiting;
  if (standing !== "failed") return words[standing];
  const end = task.workers.at(-1) === agent ? task.end : undefined;
  if (!end || end.ending === "withheld") return words.stopped;
  return end.verdict === "BLOCKED" ? words.blocked : words.failed;
}

function timeOf(state: BrainState, agent: Agent): string {
  if (agent.task && agent.endedAt) return timeBetween(agent.startedAt, agent.endedAt);
  const since = busySince(state, agent);
  return since ? timeBetween(since) : "";
}

/** The heading and a line for each agent. Only titles are shortened to fit the width. */
function tableLines(state: BrainState, agents: Agent[], columns: number): string[] {
  const headings = wordingOf(state).terminal.columns;
  const lines = (roleWidth: number): string[] =>
    formatColumns([
      headings,
      ...agents.map((agent) => [
        String(agent.number),
        roleOf(state, agent),
        clipToWidth(agent.model, MODEL_WIDTH),
        stateWord(state, agent),
        timeOf(state, agent),
      ]),
    ].map((row) => row.with(1, clipToWidth(row[1] ?? "", roleWidth)))).split("\n");
  const [narrowest = ""] = lines(MIN_ROLE_WIDTH);
  const spare = columns - displayWidth(narrowest) - (TIME_WIDTH - displayWidth(headings.at(-1) ?? ""));
  return lines(MIN_ROLE_WIDTH + Math.max(0, spare));
}

/** The agents whose lines fit in `rows`: the brain, those at work, then the latest of the others. */
function fitting(state: BrainState, heightOf: (agent: Agent) => number, rows: number): Agent[] {
  const all = inRosterOrder(state);
  if (all.reduce((sum, agent) => sum + heightOf(agent), 0) <= rows) return all;
  const wanted = new Set([...all.slice(0, 1), ...all.filter((agent) => busySince(state, agent)), ...all.toReversed()]);
  // One row tells of those left out.
  let left = rows - 1;
  const kept = [...wanted].filter((agent) => (left -= heightOf(agent)) >= 0);
  return all.filter((agent) => kept.includes(agent));
}

/** `calls` has each agent's latest tool call. */
export function terminalRoster(state: BrainState, room: Size, calls?: Map<Agent, string | undefined>): string[] {
  const callOf = (agent: Agent): string | undefined => busySince(state, agent) && calls?.get(agent);
  const agents = fitting(state, (agent) => callOf(agent) ? 2 : 1, room.rows - 1);
  const [heading = "", ...rows] = tableLines(state, agents, room.columns);
  const indent = " ".repeat(heading.search(/(?<= )\S/));
  const hidden = state.agents.length - agents.length;
  return [
    heading,
    ...agents.flatMap((agent, at) => [rows[at] ?? "", ...callOf(agent) ? [`${indent}└ ${callOf(agent)}`] : []]),
    ...hidden > 0 ? [wordingOf(state).terminal.more(hidden)] : [],
  ];
}
