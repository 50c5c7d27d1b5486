import type { HostName } from "../turns/turn.ts";
import { claudeTrusts, launchClaude } from "./claude/launch/launch.ts";
import { CLAUDE_SETTINGS } from "./claude/settings.ts";
import { codexTrusts } from "./codex/launch/config.ts";
import { launchCodex } from "./codex/launch/launch.ts";
import { CODEX_SETTINGS } from "./codex/settings.ts";
import type { Host } from "./host.ts";
import { PROFILES } from "./profiles.ts";
import { READERS } from "./readers.ts";

/** The table of hosts. Hooks load only the parts that they need: `PROFILES` and `READERS`. */
export const HOSTS: Record<HostName, Host> = {
  claude: {
    ...PROFILES.claude,
    ...READERS.claude,
    settings: CLAUDE_SETTINGS,
    trusts: claudeTrusts,
    launch: launchClaude,
  },
  codex: { ...PROFILES.codex, ...READERS.codex, settings: CODEX_SETTINGS, trusts: codexTrusts, launch: launchCodex },
};
