// An allow rule covers a command with any flags. So when a model runs one of these, its flags may neither reach outside
// the project nor agree to anything for the user, unless the line is spelt so that the host has asked them.
import { staysInside } from "../run/containment.ts";
import { approvedCommand, callersIn } from "../run/conversation/caller.ts";
import { UserError } from "../system/errors.ts";
import { realPath } from "../system/files.ts";
import { findCheckout } from "../system/git/checkout.ts";
import { moHome } from "../system/home.ts";
import { MODEL_COMMANDS, quoteForModel } from "../system/model_command.ts";
import { join, resolve } from "../system/path.ts";
import { surroundings } from "../system/surroundings.ts";
import type { CommandUnknownOpts } from "./command.ts";
import { isInteractive } from "./output.ts";

function pathOf({ parent }: CommandUnknownOpts, name: string): string {
  return parent?.parent ? pathOf(parent, `${parent.name()} ${name}`) : name;
}

function isWithinReach(path: string): boolean {
  const folders = [findCheckout(".").root, join(moHome(), "workflows")];
  // After a link, the system's `..` and ours lead to different places.
  return [resolve(path), resolve(realPath(path))].every((form) => folders.some((folder) => staysInside(folder, form)));
}

/** @throws {UserError} if a conversation's model runs `acting` unasked, with arguments that need the user's approval. */
export function guardModelCommand(acting: CommandUnknownOpts, words: string[]): void {
  const name = pathOf(acting, acting.name());
  const isAllowed = MODEL_COMMANDS.some((allowed) => `${name} `.startsWith(`${allowed} `));
  // A person's terminal has a host's variables too, if the editor or multiplexer that holds it was given them.
  if (!isAllowed || callersIn(surroundings.env.toObject()).length === 0 || isInteractive()) return;
  const { project, workflowsDir, yes } = acting.opts();
  const outside = [project, workflowsDir, ...name === "validate" ? acting.args : []]
    .find((path) => typeof path === "string" && !isWithinReach(path));
  if (!outside && !yes) return;
  const problem = outside ? `"${outside}" is outside this project` : "--yes agrees for the user";
  throw new UserError(`Cannot run this from a conversation without the user's approval: ${problem}`, {
    remedy: `Only if the user has agreed to it, run this line: ${
      [approvedCommand(moHome()), ...words.map(quoteForModel)].join(" ")
    }`,
  });
}
