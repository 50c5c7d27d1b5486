import type { HistorySource } from "../lib/checks/history.ts";
import { workspaceAt } from "../lib/checks/workspace.ts";
import { READERS } from "../lib/hosts/readers.ts";
import type { HookEvent } from "./event.ts";

/** Where the checks read the event's conversation, be it a subagent's event or not. */
export function sourceOf({ host, transcript, agentId, sessionId, scope, deadline }: HookEvent): HistorySource {
  const main = agentId && transcript ? READERS[host].subagents.mainTranscript?.(transcript, sessionId) : undefined;
  const { root } = scope.project;
  return {
    host,
    transcript: main ?? transcript,
    subagent: main && transcript,
    cwd: root,
    workspace: workspaceAt(root),
    deadline,
  };
}
