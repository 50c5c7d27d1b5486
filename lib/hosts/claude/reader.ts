import type { HostReader } from "../host.ts";
import { ClaudeLineReader } from "./line_reader.ts";
import { CLAUDE_SUBAGENTS } from "./subagents.ts";
import { claudeCall } from "./tool_input.ts";

export const CLAUDE_READER: HostReader = {
  transcripts: {
    readCall: claudeCall,
    isOwn: ({ type }) => type === "user" || type === "assistant",
    reader: (conversation) => new ClaudeLineReader(conversation),
  },
  subagents: CLAUDE_SUBAGENTS,
};
