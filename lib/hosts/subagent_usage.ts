import { statIfExists } from "../system/files.ts";
import type { Turn } from "../turns/turn.ts";
import type { Subagents } from "./host.ts";
import { READERS } from "./readers.ts";

export interface SubagentEffort {
  tokens: number;
  toolCalls: number;
  modelCalls: number;
}

/** What the subagents of one conversation used. Each of their files is read once at most. */
export class SubagentUsage {
  readonly #transcript: string;
  readonly #messages = new Map<string, ReturnType<Subagents["usageIn"]>>();

  constructor(transcript: string) {
    this.#transcript = transcript;
  }

  during(turn: Turn): SubagentEffort {
    const usage = { tokens: 0, toolCalls: 0, modelCalls: 0 };
    if (turn.subagents.length === 0) return usage;
    const { subagents } = READERS[turn.host];
    for (const path of subagents.filesOf(this.#transcript, turn)) {
      if (!this.#messages.has(path)) {
        if (Number(statIfExists(path)?.mtime) < Date.parse(turn.timestamp)) continue;
        this.#messages.set(path, subagents.usageIn(path));
      }
      for (const { timestamp, tokens, toolCalls } of this.#messages.get(path) ?? []) {
        if (timestamp < turn.timestamp || timestamp > turn.endedAt) continue;
        usage.tokens += tokens;
        usage.toolCalls += toolCalls;
        if (tokens > 0) usage.modelCalls++;
      }
    }
    return usage;
  }
}
