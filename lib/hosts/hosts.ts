import type { HostName } from "../turns/turn.ts";
import { CLAUDE } from "./claude/host.ts";
import { CODEX } from "./codex/host.ts";
import type { Host } from "./host.ts";

/** The table of hosts. Code on the prompt hook's path takes `PROFILES`, its light half. */
export const HOSTS: Record<HostName, Host> = { claude: CLAUDE, codex: CODEX };
