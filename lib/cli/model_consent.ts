// What a command asks before it sends the user's words to a model.
import { HOSTS } from "../hosts/hosts.ts";
import type { Launcher } from "../hosts/launch.ts";
import { launcherFor } from "../hosts/launcher.ts";
import { anyLauncher } from "../patterns/model_call.ts";
import { readConfig } from "../system/config.ts";
import { EXIT, UserError } from "../system/errors.ts";
import type { HostName } from "../turns/turn.ts";
import { confirm } from "./ask.ts";
import { isInteractive, warn } from "./output.ts";

export interface ModelOptions {
  host?: HostName;
  model?: string;
  yes?: true;
}

/** The end of a command whose question got no yes: it was refused, or there was nobody to ask. */
export function notAgreed(message: string, remedy: string): UserError {
  return new UserError(message, { remedy, exitCode: isInteractive() ? EXIT.refused : EXIT.waiting });
}

/**
 * The launcher for a call that the user agrees to, or undefined if no host is installed. `notice` is given the host's
 * title, and `usual` is the host to prefer. @throws {UserError} with the remedy, if they do not agree.
 */
export async function agreedLauncher(
  home: string,
  { host, yes }: ModelOptions,
  { notice, remedy, usual }: { notice: (title: string) => string; remedy: string; usual?: HostName | undefined },
): Promise<Launcher | undefined> {
  const config = readConfig(home);
  const launcher = host ? launcherFor(host, config) : anyLauncher(config, usual);
  if (!launcher) return undefined;
  warn(notice(HOSTS[launcher.host].title));
  if (yes || (isInteractive() && await confirm("Send it?"))) return launcher;
  throw notAgreed("Nothing was sent", remedy);
}
