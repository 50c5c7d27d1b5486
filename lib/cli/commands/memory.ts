import { eraseTraces } from "../../install/traces.ts";
import { rebuildStore, tidyStore } from "../../memory/store.ts";
import { exportMemory } from "../../patterns/exchange/export.ts";
import { importMemory } from "../../patterns/exchange/import.ts";
import { countToForget, forget, type Forgetting } from "../../patterns/forget.ts";
import { settleQueuedCases } from "../../patterns/judge.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { readTextIfExists, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { moHome } from "../../system/home.ts";
import { resolve } from "../../system/path.ts";
import { plural } from "../../text/columns.ts";
import { confirm } from "../ask.ts";
import { command, day, Option, positiveInteger, projectCommand, scopeOf } from "../command.ts";
import { isInteractive, print, printJson } from "../output.ts";

const EARLIEST = new Date(0).toISOString();

const exportCommand = projectCommand("export", "Write this project's memory as YAML", [
  "mo memory export .mo/memory.yaml",
])
  .argument("[file]", "where to write it; by default standard output")
  .action(async (file, options) => {
    const text = await exportMemory(scopeOf(options));
    if (file === undefined || file === "-") return options.json ? printJson({ yaml: text }) : print(text.trimEnd());
    const old = readTextIfExists(file)?.trim();
    if (old && !/^mo_memory:/m.test(old)) {
      throw new UserError(`Cannot export to "${file}": it exists, and is not an earlier export`, {
        remedy: "Name another file.",
      });
    }
    replaceFile(realPath(resolve(file)), text);
    if (options.json) printJson({ path: resolve(file) });
    else print(`Wrote ${file}. It holds your prompts, redacted: read it before you share it.`);
  });

const importCommand = projectCommand("import", "Merge an export, or the original tool's memory, into this project", [
  "mo memory import .mo/memory.yaml",
])
  .argument("<file>", "the YAML file")
  .action(async (file, options) => {
    if (!statIfExists(file)?.isFile) {
      throw new UserError(`Cannot import "${file}": no such file`, { remedy: "Check the path." });
    }
    const report = await importMemory(scopeOf(options), readTextIfExists(file) ?? "", file);
    if (options.json) return printJson(report);
    print(
      `Read ${plural(report.patterns, "pattern")}: ${plural(report.added, "new turn")}, ${
        plural(report.decisions, "new decision")
      }.`,
    );
  });

interface ForgetFlags {
  patternId?: number;
  since?: string;
  until?: string;
  all?: true;
}

function forgettingOf({ patternId, since, until, all }: ForgetFlags): Forgetting {
  if (patternId) return { patternId };
  const now = new Date().toISOString();
  if (all) return { period: { from: EARLIEST, to: now }, everything: true };
  const usage = (message: string, remedy: string): UserError =>
    new UserError(message, { remedy, exitCode: EXIT.usage });
  if (!since && !until) throw usage("Nothing named to forget", "Give --pattern-id, --since and --until, or --all.");
  // A period never reaches into the future, where it would silently stop recording.
  const period = {
    from: since ? `${since}T00:00:00.000Z` : EARLIEST,
    to: [until ? `${until}T23:59:59.999Z` : now, now].sort()[0] ?? now,
  };
  if (period.from > period.to) {
    throw usage("Cannot forget that period: it is empty", "Give a --since that is past, and before --until.");
  }
  return { period };
}

/** What goes besides the turns. */
function tracesOf(what: Forgetting): string {
  const always = "mo's saved reports and kept prompts";
  if ("patternId" in what) return always;
  return what.everything
    ? `this worktree's runs, your answers to health findings, and ${always}`
    : `this worktree's runs of that period, and ${always}`;
}

const KEPT = "Workflows, exports, brain notes under Notes/auto and the hosts' own transcripts stay.";

const forgetCommand = projectCommand(
  "forget",
  "Erase turns of this project for good; a rescan does not bring them back",
  [
    "mo memory forget --pattern-id 4",
    "mo memory forget --since 2026-03-01 --until 2026-03-07",
    "mo memory forget --all --project ~/work/client",
  ],
)
  .addOption(
    new Option("--pattern-id <id>", "one pattern").argParser(positiveInteger).conflicts(["since", "until", "all"]),
  )
  .option("--since <date>", "from this day (UTC)", day)
  .option("--until <date>", "up to and including this day (UTC)", day)
  .addOption(new Option("--all", "the whole project").conflicts(["since", "until"]))
  .option("--yes", "do not ask")
  .action(async (options) => {
    const [scope, what] = [scopeOf(options), forgettingOf(options)];
    if (!options.yes) {
      const turns = plural(await countToForget(scope, what), "turn");
      const doomed = `${turns} of ${scope.project.name} for good, along with ${tracesOf(what)}`;
      if (!isInteractive()) {
        throw new UserError(`This would erase ${doomed}`, { remedy: `${KEPT} Add --yes to go ahead.` });
      }
      print(KEPT);
      if (!await confirm(`Erase ${doomed}?`)) throw new UserError("Nothing was erased");
    }
    const forgotten = await forget(scope, what);
    const runs = eraseTraces(scope, what);
    if (options.json) return printJson({ forgotten, runs });
    print(`Erased ${plural(forgotten, "turn")}, along with ${tracesOf(what)}.\n${KEPT}`);
  });

const repairCommand = command("repair", "Check the store and build it afresh from its backup and log", [
  "mo memory repair",
])
  .option("--json", "print JSON")
  .action(async ({ json }) => {
    const { rows, kept } = await rebuildStore(moHome());
    if (json) return printJson({ rows, damaged_files: kept });
    print(`The store is sound: ${plural(rows, "row")}.`);
    if (kept.length > 0) {
      print(`Damaged files were kept, and can be deleted:\n${kept.map((path) => `  ${path}`).join("\n")}`);
    }
  });

const upkeepCommand = command("upkeep", "Do the slow work that a hook has left", ["mo memory upkeep"])
  .action(async () => {
    await tidyStore(moHome());
    await settleQueuedCases(moHome());
  });

export default command("memory", "Export, import, erase or repair what mo has stored", ["mo memory export memory.yaml"])
  .addCommand(exportCommand)
  .addCommand(importCommand)
  .addCommand(forgetCommand)
  .addCommand(repairCommand)
  .addCommand(upkeepCommand, { hidden: true });
