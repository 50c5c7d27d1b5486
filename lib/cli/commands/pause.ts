import { moHome } from "../../system/home.ts";
import { pausesPath, setPaused } from "../../system/pauses.ts";
import { command } from "../command.ts";
import { print, printJson, warn } from "../output.ts";

export default command("pause", "Stop recording in every project, until --off", ["mo pause", "mo pause --off"])
  .option("--off", "record again")
  .option("--json", "print JSON")
  .action(({ off, json }) => {
    const { changed, mendedFrom } = setPaused(moHome(), !off);
    if (mendedFrom) {
      warn(`mo: repaired ${pausesPath(moHome())}. All since ${mendedFrom} counts as paused; edit it if that is wrong.`);
    }
    if (json) return printJson({ paused: !off, changed });
    if (off) {
      return print(
        changed ? "Recording again. What was said during the pause stays unrecorded." : "mo was not paused.",
      );
    }
    const state = changed ? "Paused" : "Already paused";
    print(`${state}: nothing is recorded until \`mo pause --off\`. Rules and workflows still apply.`);
  });
