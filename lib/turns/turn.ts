import type { Call, Remark, ToolUse } from "./evidence.ts";
import type { FoundOffer } from "./tags.ts";

export const HOST_NAMES = ["claude", "codex"] as const;

export type HostName = typeof HOST_NAMES[number];

export type { Call };

/** What observing a run needs to know of a tool use, beyond what is stored. */
export interface Trace {
  time: string;
  /** The actions that could have failed without the line failing. */
  hidden: string[];
  /** Whether the host ran it outside the conversation's folder. */
  isAway: boolean;
  /** For a commit or a push: the output, which shows what git's hooks ran. */
  output?: string;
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
  calls: Call[];
  /** All but those with which the model only organises itself. */
  uses: ToolUse[];
  /** One for each of the uses. */
  traces: Trace[];
  /** Tool calls as the host counts them, where one shell line is one call. */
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
  /** The last marker line in any of its messages. */
  marker?: string;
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
