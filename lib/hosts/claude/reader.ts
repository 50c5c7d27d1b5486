import type { HostReader } from "../host.ts";
import { ClaudeLineReader } from "./line_reader.ts";
import { CLAUDE_SUBAGENTS } from "./subagents.ts";
import { claudeCall } from "./tool_input.ts";

export const CLAUDE_READER: HostReader = {
  transcripts: {
    readCall: claudeCall,
    // The first briefing is an attachment, and comes before any prompt.
    isOwn: ({ type }) => type === "user" || type === "assistant" || type === "attachment",
    reader: (conversation) => new ClaudeLineReader(conversation),
  },
  subagents: CLAUDE_SUBAGENTS,
};
