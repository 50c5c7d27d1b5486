import type { HostName } from "../turns/turn.ts";
import { CLAUDE } from "./claude/host.ts";
import { CODEX } from "./codex/host.ts";
import type { Host } from "./host.ts";

/** The table of hosts. Hooks load only the parts that they need: `PROFILES` and `READERS`. */
export const HOSTS: Record<HostName, Host> = { claude: CLAUDE, codex: CODEX };
