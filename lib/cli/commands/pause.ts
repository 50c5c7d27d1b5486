import { moHome } from "../../system/home.ts";
import { setPaused } from "../../system/pauses.ts";
import { command } from "../command.ts";
import { print, printJson } from "../output.ts";

export default command("pause", "Stop recording in every project, until --off", ["mo pause", "mo pause --off"])
  .option("--off", "record again")
  .option("--json", "print JSON")
  .action(({ off, json }) => {
    const changed = setPaused(moHome(), !off);
    if (json) printJson({ paused: !off, changed });
    else if (off) {
      print(changed ? "Recording again. What was said during the pause stays unrecorded." : "mo was not paused.");
    } else {print(
        `${
          changed ? "Paused" : "Already paused"
        }: nothing is recorded until \`mo pause --off\`. Workflows are still offered.`,
      );}
  });
