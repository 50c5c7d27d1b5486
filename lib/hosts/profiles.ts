// The light half of the table of hosts. The prompt hook may load this, but not hosts.ts.
import type { JsonObject } from "../system/json.ts";
import type { Variables } from "../system/surroundings.ts";
import type { HostName } from "../turns/turn.ts";
import { CLAUDE_PROFILE } from "./claude/profile.ts";
import { CODEX_PROFILE } from "./codex/profile.ts";
import type { HostProfile } from "./host.ts";

export const PROFILES: Record<HostName, HostProfile> = { claude: CLAUDE_PROFILE, codex: CODEX_PROFILE };

/** Meant when none is named. */
export const DEFAULT_HOST: HostName = CLAUDE_PROFILE.name;

export function isHostName(name: unknown): name is HostName {
  return typeof name === "string" && Object.hasOwn(PROFILES, name);
}

/**
 * Keys that no host of ours sends. Cursor and Copilot read Claude Code's settings and run its hooks, `--host` and all,
 * but their transcripts and their handling of a reply are their own.
 */
const FOREIGN_KEY = /^(?:timestamp|conversation_id|workspace_roots|\w+_version|sessionId|hookEventName)$/;

/** The host that sent a payload to a hook started with `--host named`. Undefined for one that mo does not know. */
export function senderOf(payload: JsonObject, env: Variables, named?: string): HostProfile | undefined {
  const evident = Object.values(PROFILES).find(({ payloads }) => payloads.isOwn(payload, env));
  if (!evident && Object.keys(payload).some((key) => FOREIGN_KEY.test(key))) return undefined;
  if (named === undefined) return evident ?? PROFILES[DEFAULT_HOST];
  return isHostName(named) ? PROFILES[named] : undefined;
}
