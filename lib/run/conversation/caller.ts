import { PROFILES } from "../../hosts/profiles.ts";
import { modelCommand } from "../../system/model_command.ts";
import type { Environment } from "../../system/surroundings.ts";
import type { HostName } from "../../turns/turn.ts";

/** A conversation, as its host names it to the commands that its model runs. */
export interface Caller {
  host: HostName;
  session: string | undefined;
}

/** The conversations that a command runs in. There are two when one host was started from the other. */
export function callersIn(env: Environment): Caller[] {
  // The default host comes last: its variables are the likelier to have been inherited.
  return Object.values(PROFILES).reverse().flatMap(({ name, callerIn }) => {
    const caller = callerIn(env);
    return caller ? { host: name, session: caller.session } : [];
  });
}

export function sessionsOf(callers: Caller[]): string[] {
  return callers.flatMap(({ session }) => session ?? []);
}

/** Goes before the command's name, where no allow rule has it, so the host asks the user before it runs the line. */
export const APPROVED_FLAG = "--approved";

/** How a model starts mo for what needs the user's approval. */
export function approvedCommand(home: string): string {
  return `${modelCommand(home)} ${APPROVED_FLAG}`;
}
