import type { Host } from "../host.ts";
import { codexTrusts } from "./launch/config.ts";
import { launchCodex } from "./launch/launch.ts";
import { CodexLineReader, isCodexLine } from "./line_reader.ts";
import { CODEX_PROFILE } from "./profile.ts";
import { sequelsOf } from "./rollout_files.ts";
import { CODEX_SETTINGS } from "./settings.ts";
import { CODEX_SUBAGENTS } from "./subagents.ts";
import { directCall } from "./tool_input.ts";

export const CODEX: Host = {
  ...CODEX_PROFILE,
  transcripts: {
    isOwn: isCodexLine,
    reader: (conversation) => new CodexLineReader(conversation),
    sequelsOf,
    workOf: (tool, input) => directCall(tool, JSON.stringify(input), "").input.work,
  },
  subagents: CODEX_SUBAGENTS,
  settings: CODEX_SETTINGS,
  trusts: codexTrusts,
  launch: launchCodex,
};
