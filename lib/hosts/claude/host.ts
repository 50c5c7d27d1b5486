import type { Host } from "../host.ts";
import { claudeTrusts, launchClaude } from "./launch/launch.ts";
import { CLAUDE_PROFILE } from "./profile.ts";
import { CLAUDE_READER } from "./reader.ts";
import { CLAUDE_SETTINGS } from "./settings.ts";

export const CLAUDE: Host = {
  ...CLAUDE_PROFILE,
  ...CLAUDE_READER,
  settings: CLAUDE_SETTINGS,
  trusts: claudeTrusts,
  launch: launchClaude,
};
