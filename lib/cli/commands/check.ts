import { readyViews } from "../../drafts/proposals.ts";
import { snapshotWithVerdicts } from "../../drafts/verdicts.ts";
import { statusOf } from "../../patterns/status.ts";
import { viewContext } from "../../patterns/view.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { printJson } from "../output.ts";
import { patternJson } from "../pattern_output.ts";

function parseThreshold(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1) return Number(text);
  throw new UserError(`Cannot use the threshold "${text}"`, {
    remedy: "Give a whole number, 1 or more.",
    exitCode: /^-?\d+$/.test(text) ? EXIT.refused : EXIT.usage,
  });
}

export default projectCommand("check", "Print the routines ready to save as JSON; exit 1 if none", [
  "mo check --threshold 2",
])
  .option("--threshold <n>", "how many repeats make a routine ready", parseThreshold)
  .action(async (options) => {
    const scope = scopeOf(options);
    const context = viewContext(scope);
    const threshold = options.threshold ?? context.threshold;
    const snapshot = await snapshotWithVerdicts(scope, threshold);
    const ready = readyViews(snapshot, { ...context, threshold });
    const open = snapshot.patterns.filter((pattern) => statusOf(pattern, threshold) === "growing");
    if (ready.length > 0) return printJson(ready.map(patternJson));
    const highest = open.reduce((most, { count }) => Math.max(most, count), 0);
    printJson({ triggered: false, threshold, patterns_total: open.length, highest_count: highest });
    setExitCode(EXIT.refused);
  });
