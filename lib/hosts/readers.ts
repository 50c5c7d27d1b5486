import type { HostName } from "../turns/turn.ts";
import { CLAUDE_READER } from "./claude/reader.ts";
import { CODEX_READER } from "./codex/reader.ts";
import type { HostReader } from "./host.ts";

/** The part of the table of hosts that the Stop hook loads, which is without launching and settings. */
export const READERS: Record<HostName, HostReader> = { claude: CLAUDE_READER, codex: CODEX_READER };
