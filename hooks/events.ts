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
  replies: ("context" | "answered" | "sendBack")[];
  /** What shows doctor that the hook works, given a sample prompt and turn. */
  trial: { works(outcome: { context: string; hasRecorded: boolean }): boolean; success: string; failure: string };
}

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
  trial: { works: ({ hasRecorded }) => hasRecorded, success: "recorded a sample turn", failure: "it recorded nothing" },
}];

export const hookedEvents = (): string[] => HOOKS.map(({ name }) => name);
