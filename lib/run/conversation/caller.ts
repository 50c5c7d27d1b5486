import type { Environment } from "../../system/program.ts";
import type { HostName } from "../../turns/turn.ts";

/** A conversation, as its host names it to the commands that its model runs. */
export interface Caller {
  host: HostName | undefined;
  session: string | undefined;
}

/** The conversations that a command runs in. There are two when one host was started from the other. */
export function callersIn(env: Environment): Caller[] {
  const codex = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
  const claude = env.CLAUDE_CODE_SESSION_ID || undefined;
  return [
    ...codex ? [{ host: "codex", session: codex } as const] : [],
    ...claude || env.CLAUDECODE ? [{ host: "claude", session: claude } as const] : [],
  ];
}

export function sessionsOf(callers: Caller[]): string[] {
  return callers.flatMap(({ session }) => session ?? []);
}
