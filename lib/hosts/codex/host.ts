import type { Host } from "../host.ts";
import { codexTrusts } from "./launch/config.ts";
import { launchCodex } from "./launch/launch.ts";
import { CodexLineReader, isCodexLine } from "./line_reader.ts";
import { CODEX_PROFILE } from "./profile.ts";
import { sequelsOf } from "./rollout_files.ts";
import { CODEX_SETTINGS } from "./settings.ts";
import { CODEX_SUBAGENTS } from "./subagents.ts";

export const CODEX: Host = {
  ...CODEX_PROFILE,
  transcripts: { isOwn: isCodexLine, reader: (conversation) => new CodexLineReader(conversation), sequelsOf },
  subagents: CODEX_SUBAGENTS,
  settings: CODEX_SETTINGS,
  trusts: codexTrusts,
  launch: launchCodex,
};
