import type { HostReader } from "../host.ts";
import { CodexLineReader, isCodexLine } from "./line_reader.ts";
import { sequelsOf } from "./rollout_files.ts";
import { CODEX_SUBAGENTS } from "./subagents.ts";
import { hookedCall } from "./tool_input.ts";

export const CODEX_READER: HostReader = {
  transcripts: {
    isOwn: isCodexLine,
    reader: (conversation) => new CodexLineReader(conversation),
    sequelsOf,
    readCall: hookedCall,
  },
  subagents: CODEX_SUBAGENTS,
};
