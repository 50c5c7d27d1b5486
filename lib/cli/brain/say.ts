import { collectInbox, postMessage } from "../../brain/inbox.ts";
import { viewRun } from "../../brain/listing.ts";
import { BrainRun, DispatcherBusyError } from "../../brain/run.ts";
import { assertFolderInside } from "../../run/containment.ts";
import { usageError, UserError } from "../../system/errors.ts";
import { quoteForModel } from "../../system/model_command.ts";
import { resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { print, printJson } from "../output.ts";

function tooLate(id: string): UserError {
  return new UserError(`Cannot speak to the run ${id}: it has finished`, {
    remedy: "Start a new one with `mo brain run`.",
  });
}

/** Records what was posted, unless a dispatcher is there to do it. Gives whether one is. */
async function deliver(scope: Scope, folder: string): Promise<boolean> {
  try {
    const run = await BrainRun.open(scope, folder, 300);
    try {
      if (run.state.finishedAt) throw tooLate(run.id);
      collectInbox(run);
      return false;
    } finally {
      run.close();
    }
  } catch (error) {
    if (error instanceof DispatcherBusyError) return true;
    throw error;
  }
}

export const say = projectCommand("say", "Tell the brain something, or answer its question.", [
  'mo brain say "leave the public API as it is"',
  "mo brain say --autonomous",
])
  .argument("[words...]", "passed on verbatim")
  .option("--run <run>", "its id, or a part of it; by default, the latest unfinished run")
  .option("--autonomous", "from now on, let the brain decide what it would have asked you")
  .action(async (words, options) => {
    const [scope, text] = [scopeOf(options), words.join(" ").trim()];
    if (!text && !options.autonomous) {
      throw usageError("There is nothing to say", "Give the words, or --autonomous.");
    }
    const { id, folder, state } = viewRun(scope, {
      cwd: resolve(options.project ?? "."),
      name: options.run,
      wanted: "unfinished",
    });
    if (state.finishedAt) throw tooLate(id);
    assertFolderInside(scope.project.root, folder);
    postMessage(folder, { text, autonomous: options.autonomous });
    const isLive = await deliver(scope, folder) || (state.setup.driver === "conversation" && !state.stop);
    if (options.json) return printJson({ run: id, dispatching: isLive });
    print(
      isLive
        ? `The brain of ${id} gets it before its next decision.`
        : `Recorded. To go on: mo brain resume ${quoteForModel(id)}`,
    );
  });
