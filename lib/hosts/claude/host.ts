import type { Host } from "../host.ts";
import { claudeTrusts, launchClaude } from "./launch/launch.ts";
import { ClaudeLineReader } from "./line_reader.ts";
import { CLAUDE_PROFILE } from "./profile.ts";
import { CLAUDE_SETTINGS } from "./settings.ts";
import { CLAUDE_SUBAGENTS } from "./subagents.ts";
import { claudeToolInput } from "./tool_input.ts";

export const CLAUDE: Host = {
  ...CLAUDE_PROFILE,
  transcripts: {
    workOf: (tool, input) => claudeToolInput(tool, input, { cwd: "", ranIn: "" }).work,
    isOwn: ({ type }) => type === "user" || type === "assistant",
    reader: (conversation) => new ClaudeLineReader(conversation),
  },
  subagents: CLAUDE_SUBAGENTS,
  settings: CLAUDE_SETTINGS,
  trusts: claudeTrusts,
  launch: launchClaude,
};
