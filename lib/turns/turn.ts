import type { Offer } from "./tags.ts";

export const HOST_NAMES = ["claude", "codex"] as const;

export type HostName = typeof HOST_NAMES[number];

/** One thing that the model did, described the same way on every host. */
export interface Call {
  /** `Read`, `Search`, `Edit`, `Explore`, `Agent`, `Skill(name)`, `server.tool`, `git commit`, `test` and so on. */
  action: string;
  /** Calls of one turn with the same number ran in parallel. */
  batch: number;
  /** The shell command that did it, without the `cd` before it or the filters after it. */
  command?: string;
  file?: string;
  /** For a subagent: its type, its model if one was named, and its task in a few words. */
  agent?: { type: string; model?: string; task?: string };
  failed?: true;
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
  /** What they typed while the turn was under way. */
  steering: string[];
  calls: Call[];
  /** Tool calls as the host counts them, where one shell line is one call. */
  toolCalls: number;
  failures: number;
  /** Tokens of the conversation's own model, each message counted once. */
  tokens: number;
  /** The ids of subagents, whose usage is in transcripts of their own. */
  subagents: string[];
  /** The model's last message. */
  reply: string;
  /** The last marker line in any of its messages. */
  marker?: string;
  offer?: Offer;
  /** The workflow of which a run was started. */
  started?: string;
  /** Whether it did steps of a run, which may have been started in an earlier turn. */
  continued?: boolean;
  /** Set if a slash command, a skill named in the prompt or the host itself directed the work. */
  automated?: true;
  interrupted?: true;
  /** Set if the person has asked, in this prompt or an earlier one, to leave the conversation alone. */
  muted?: true;
}
