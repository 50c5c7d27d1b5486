import type { Briefings } from "./briefing.ts";
import type { FoundOffer } from "./tags.ts";
import type { ToolCall } from "./tool_call.ts";

export const HOST_NAMES = ["claude", "codex"] as const;

export type HostName = typeof HOST_NAMES[number];

/** Something that the person said while a turn was under way. */
export interface Remark {
  /** Typed as the model worked; given with a refused call; an answer to the model; or a go-ahead or retry. */
  kind: "steering" | "denial" | "answer" | "follow_up";
  text: string;
  /** How many of the turn's calls that have an outcome came before it. */
  after: number;
  /** What an answer replies to. These are the model's words, not the person's. */
  question?: string;
}

/** One human request and all the work done for it. It holds raw text: redact it before it is stored or shown. */
export interface Turn {
  /** The same wherever the transcript is moved, copied or forked to. */
  id: string;
  host: HostName;
  /** The prompt's line in the transcript, from 1. */
  line: number;
  timestamp: string;
  endedAt: string;
  /** The time between the two that went on waiting for a follow-up prompt. */
  pausedMs?: number;
  /** The person's words, without what hosts and wrappers put around them. */
  prompt: string;
  /** The conversation's folder and repository at the time, as the transcript spells them. */
  cwd?: string;
  origin?: string;
  remarks: Remark[];
  /** The ids that its answers, go-aheads and retries had as turns of their own. */
  followUps: string[];
  /** All but those with which the model only organises itself. */
  calls: ToolCall[];
  /** The number of them all. */
  toolCalls: number;
  modelCalls: number;
  /** Tokens of the conversation's own model, each message counted once. */
  tokens: number;
  /** The ids of subagents, whose usage is in transcripts of their own. */
  subagents: string[];
  /** Set while agents that it started in the background have not reported back. */
  awaitsAgents?: true;
  /** The model's last message. */
  reply: string;
  /** Whether no call has followed that message, so that the turn has come to its end. */
  isAnswered: boolean;
  /** The last marker line in any of its messages. */
  marker?: string;
  /** Set if a reply has ended by proposing a rule. */
  proposedRule?: true;
  /** Those that the conversation had had when the model took it up. */
  briefings?: Briefings;
  offer?: FoundOffer;
  /** The workflow of which a run was started. */
  started?: string;
  /** Whether it did steps of a run, which may have been started in an earlier turn. */
  continued?: boolean;
  /** Set if a slash command, a skill named in the prompt, the host or another program directed the work. */
  automated?: true;
  /** Set if the prompt was sent with nobody at the keyboard. */
  headless?: true;
  interrupted?: true;
  /** Set if the person has asked, in this prompt or an earlier one, to leave the conversation alone. */
  muted?: true;
}

/** The prompt of a turn, stored or not, and what the person said during it. */
export function allSaid({ prompt, remarks = [] }: { prompt: string; remarks?: { text: string }[] }): string[] {
  return [prompt, ...remarks.map(({ text }) => text)];
}
