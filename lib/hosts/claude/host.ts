import type { Host } from "../host.ts";
import { claudeTrusts, launchClaude } from "./launch/launch.ts";
import { ClaudeLineReader } from "./line_reader.ts";
import { CLAUDE_PROFILE } from "./profile.ts";
import { CLAUDE_SETTINGS } from "./settings.ts";
import { CLAUDE_SUBAGENTS } from "./subagents.ts";

export const CLAUDE: Host = {
  ...CLAUDE_PROFILE,
  transcripts: {
    isOwn: ({ type }) => type === "user" || type === "assistant",
    reader: (conversation) => new ClaudeLineReader(conversation),
  },
  subagents: CLAUDE_SUBAGENTS,
  settings: CLAUDE_SETTINGS,
  trusts: claudeTrusts,
  launch: launchClaude,
};
