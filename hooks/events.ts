// The events that mo hooks. Dispatch, the reply, the bundle, the installer and doctor all work from this table, so a
// new event is one row here and one file that exports `respond`.
import type { Policy } from "../lib/projects/policy.ts";
import type { HookEvent, HookReply } from "./event.ts";

export interface HookDefinition {
  /** The hosts' name for the event. */
  name: string;
  /** Its name for people, as in "the prompt hook". */
  title: string;
  /** What `load` imports. It becomes a part of the bundle, which no other event pays for. */
  file: string;
  load(): Promise<{ respond(event: HookEvent, policy: Policy): Promise<HookReply> }>;
  /** What a reply can hold besides a notice. Codex discards the whole of it over one field that it does not expect. */
  replies: ("context" | "answered" | "sendBack" | "call")[];
  /** Set if it is for tool calls, of which the host is told to send only those that can break a check. */
  isForTools?: true;
  /** Whether it acts in the conversations that mo itself launches. */
  servesWorkers?: true;
  /** What is lost while a host does not run it, if that is less than recording. */
  lack?: string;
  /** What shows doctor that the hook works, given a sample prompt, turn, call and rule. */
  trial: {
    works(outcome: { context: string; hasRecorded: boolean; isRefused: boolean }): boolean;
    success: string;
    failure: string;
  };
}

const BRIEFING_TRIAL: HookDefinition["trial"] = {
  works: ({ context }) => context.includes("<mo-rules>"),
  success: "handed over a sample rule",
  failure: "it handed over no rule",
};

export const HOOKS: HookDefinition[] = [{
  name: "UserPromptSubmit",
  title: "prompt",
  file: "prompt.ts",
  load: () => import("./prompt.ts"),
  replies: ["context", "answered"],
  trial: {
    works: ({ context }) => context.includes("<mo workflow="),
    success: "offered a workflow for a sample prompt",
    failure: "it offered no workflow",
  },
}, {
  name: "Stop",
  title: "Stop",
  file: "stop.ts",
  load: () => import("./stop.ts"),
  // Context would cost a model call here.
  replies: ["sendBack"],
  servesWorkers: true,
  trial: {
    works: ({ hasRecorded }) => hasRecorded,
    success: "recorded a sample request",
    failure: "it recorded nothing",
  },
}, {
  name: "SessionStart",
  title: "start",
  file: "session_start.ts",
  load: () => import("./session_start.ts"),
  replies: ["context"],
  servesWorkers: true,
  lack: "after a compaction, rules come back only with your next prompt",
  trial: BRIEFING_TRIAL,
}, {
  name: "SubagentStart",
  title: "subagent",
  file: "subagent_start.ts",
  load: () => import("./subagent_start.ts"),
  replies: ["context"],
  servesWorkers: true,
  lack: "only the main conversation gets your rules, and no subagent",
  trial: BRIEFING_TRIAL,
}, {
  name: "PreToolUse",
  title: "tool",
  file: "tool_use.ts",
  load: () => import("./tool_use.ts"),
  replies: ["call", "context"],
  isForTools: true,
  servesWorkers: true,
  lack: "nothing is checked before a call",
  trial: { works: ({ isRefused }) => isRefused, success: "stopped a sample call", failure: "it stopped nothing" },
}];

export const hookedEvents = (): string[] => HOOKS.map(({ name }) => name);

/** What is lost while a host does not run these hooks. */
export function lackOf(hooks: HookDefinition[]): string {
  return hooks.every(({ lack }) => lack) ? hooks.map(({ lack }) => lack).reverse().join("; ") : "it records nothing";
}
