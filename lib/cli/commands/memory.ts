import { fileNews } from "../../drafts/rules/wording.ts";
import { updateChangedVerdicts } from "../../drafts/verdicts.ts";
import { tidyStore, withMemory } from "../../memory/mod.ts";
import { renewClauses } from "../../patterns/clauses.ts";
import type { PortableMemory } from "../../patterns/exchange/document.ts";
import { countUnknown, importMemory, newForgetting, readImport } from "../../patterns/exchange/import.ts";
import { exportMemory, portableName } from "../../patterns/exchange/portable.ts";
import { importRules } from "../../patterns/exchange/rules.ts";
import { forget, type Forgetting } from "../../patterns/forget.ts";
import { settleQueuedCases } from "../../patterns/judge.ts";
import { repair } from "../../patterns/repair.ts";
import { mendFiles } from "../../projects/mend_files.ts";
import { readPolicy } from "../../projects/policy.ts";
import { readProjectRecord } from "../../projects/project_record.ts";
import { loadRules } from "../../rules/load.ts";
import { DamageError } from "../../system/damage.ts";
import { usageError, UserError } from "../../system/errors.ts";
import { readTextIfExists, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { moHome } from "../../system/home.ts";
import { resolve } from "../../system/path.ts";
import { EARLIEST } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import { isoNow } from "../../system/surroundings.ts";
import { plural } from "../../text/columns.ts";
import { confirm } from "../ask.ts";
import { command, day, Option, projectCommand, routineNumber, scopeOf } from "../command.ts";
import { describeErasure, erase, KEPT, planErasure, requireConsent } from "../erasing.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";

const exportCommand = projectCommand("export", "Write this project's memory as YAML", [
  "mo memory export .mo/memory.yaml",
])
  .argument("[file]", "where to write it; by default standard output")
  .option("--yes", "replace an earlier export even if it has requests that were never imported")
  .action(async (file, options) => {
    const scope = scopeOf(options);
    const text = await exportMemory(scope);
    const own = (await loadRules(scope)).files.find((one) => one.scope === "project");
    for (const news of own ? fileNews(own, "en") : []) warn(`mo: the export may lack rules. ${news}`);
    if (file === undefined || file === "-") return options.json ? printJson({ yaml: text }) : print(text.trimEnd());
    const old = readTextIfExists(file)?.trim();
    if (old && !/^mo_memory:/m.test(old)) {
      throw new UserError(`Cannot export to "${file}": it exists, and is not an earlier export`, {
        remedy: "Name another file.",
      });
    }
    const isChecked = old && old !== text.trim() && !options.yes;
    const unknown = isChecked ? await withMemory(scope, (memory) => countUnknown(memory, readImport(old, file))) : 0;
    if (unknown > 0) {
      const note = `\`mo memory import ${file}\` brings them in first.`;
      await requireConsent(`${plural(unknown, "request")} in ${file} that this project does not have`, note);
    }
    replaceFile(realPath(resolve(file)), text);
    if (options.json) printJson({ path: resolve(file) });
    else print(`Wrote ${file}. It holds your private rules and your prompts, redacted: read it before you share it.`);
  });

interface ForgettingResult {
  /** Turns and runs that were erased here. */
  forgotten: number;
  runs: number;
  /** Turns that the file has forgotten, and that were left here. */
  not_forgotten: number;
  /** The same for people. */
  note?: string;
}

/** Forgets what the file has forgotten. Whatever that would erase here needs a yes, and so does another project's file. */
async function importForgetting(
  scope: Scope,
  sides: PortableMemory[],
  { yes, isForeign }: { yes: boolean; isForeign: boolean },
): Promise<ForgettingResult> {
  const nothing = { forgotten: 0, runs: 0, not_forgotten: 0 };
  const what = await withMemory(scope, (memory) => newForgetting(memory, sides));
  if (!what) return nothing;
  const plan = await planErasure(scope, what);
  const isHarmless = plan.turns + plan.runs.length === 0;
  const doomed = isHarmless ? "those requests, should a scan find them" : describeErasure(scope, plan);
  const isAgreed = yes || (isHarmless && !isForeign) ||
    (isInteractive() && await confirm(`The file marks some requests as erased. Erase ${doomed}?`));
  if (!isAgreed) {
    const note = `The file marks some requests as erased. Nothing was erased here. Add --yes to erase ${doomed}.`;
    return { ...nothing, not_forgotten: plan.turns, note };
  }
  if (isHarmless) {
    await forget(scope, what, { erase: false });
    return {
      ...nothing,
      note: "The file marks requests as erased that are not stored here. No scan will record them.",
    };
  }
  const done = await erase(scope, plan);
  return { ...nothing, forgotten: done.turns, runs: done.runs.length, note: `Erased ${describeErasure(scope, done)}.` };
}

const importCommand = projectCommand("import", "Merge an exported memory file into this project", [
  "mo memory import .mo/memory.yaml",
])
  .argument("<file>", "a file from `mo memory export`, or the original tool's pattern-memory.yaml")
  .option("--yes", "erase the requests that the file marks as erased, and take another project's rules, without asking")
  .action(async (file, options) => {
    if (!statIfExists(file)?.isFile) {
      throw new UserError(`Cannot import "${file}": no such file`, { remedy: "Check the path." });
    }
    const scope = scopeOf(options);
    const sides = readImport(readTextIfExists(file, { strict: true }) ?? "", file);
    const here = portableName(scope.project);
    const foreign = sides.map(({ project = here }) => project).find((project) => project !== here);
    if (foreign) warn(`mo: ${file} is the memory of ${foreign}, and this project is ${here}.`);
    const { note, ...erased } = await importForgetting(scope, sides, { yes: !!options.yes, isForeign: !!foreign });
    const { patterns, added, decisions } = await importMemory(scope, sides);
    // Another project's rules were written by someone else, or for other work.
    const asProposals = sides.some(({ project }) => project !== here) && !options.yes;
    const rules = await importRules(scope, sides, { asProposals });
    await updateChangedVerdicts(scope);
    if (added > 0) await renewClauses(scope);
    const news = `${plural(added, "new request")}, ${plural(decisions, "new decision")}`;
    if (options.json) {
      printJson({ patterns, added, decisions, ...(rules.length > 0 && { rules: rules.length }), ...(note && erased) });
    } else print(`Read ${plural(patterns, "routine")}: ${news}.`);
    for (const { id, text } of rules) {
      (options.json ? warn : print)(`${asProposals ? "Proposed" : "Saved"} the rule ${id}: ${text}`);
    }
    if (note) (options.json ? warn : print)(note);
  });

interface ForgetFlags {
  patternId?: number;
  since?: string;
  until?: string;
  all?: true;
}

function forgettingOf({ patternId, since, until, all }: ForgetFlags): Forgetting {
  if (patternId) return { patternId };
  const now = isoNow();
  if (all) return { periods: [{ from: EARLIEST, to: now }], everything: true };
  if (!since && !until) {
    throw usageError("Nothing named to forget", "Give --pattern-id, --since and --until, or --all.");
  }
  // A period never reaches into the future, where it would silently stop recording.
  const period = {
    from: since ? `${since}T00:00:00.000Z` : EARLIEST,
    to: [until ? `${until}T23:59:59.999Z` : now, now].sort()[0] ?? now,
  };
  if (period.from > period.to) {
    throw usageError("Cannot forget that period: it is empty", "Give a --since that is past, and before --until.");
  }
  return { periods: [period] };
}

const forgetCommand = projectCommand(
  "forget",
  "Erase recorded requests for good, even from later scans",
  [
    "mo memory forget --pattern-id 4",
    "mo memory forget --since 2026-03-01 --until 2026-03-07",
    "mo memory forget --all --project ~/work/client",
  ],
)
  .addOption(
    new Option("--pattern-id <id>", "the requests of one routine").argParser(routineNumber).conflicts([
      "since",
      "until",
      "all",
    ]),
  )
  .option("--since <date>", "from this day (UTC)", day)
  .option("--until <date>", "up to and including this day (UTC)", day)
  .addOption(new Option("--all", "the whole project").conflicts(["since", "until"]))
  .option("--yes", "do not ask")
  .action(async (options) => {
    const what = forgettingOf(options);
    const scope = scopeOf(options);
    const plan = await planErasure(scope, what);
    if (!options.yes) await requireConsent(describeErasure(scope, plan), KEPT);
    const done = await erase(scope, plan);
    if (options.json) return printJson({ forgotten: done.turns, runs: done.runs.length });
    print(`Erased ${describeErasure(scope, done)}.\n${KEPT}`);
  });

const repairCommand = command("repair", "Find and repair damage in mo's own files", [
  "mo memory repair",
])
  .option("--json", "print JSON")
  .action(async ({ json }) => {
    const home = moHome();
    const { rows, ...store } = await repair(home);
    const files = mendFiles(home);
    const [mended, kept] = [[...files.mended, ...store.mended], [...files.kept, ...store.kept]];
    if (json) printJson({ rows, mended, damaged_files: kept });
    else {
      for (const fault of mended) print(fault);
      print(`The memory ${store.mended.length > 0 ? "has been repaired" : "is intact"}: ${plural(rows, "row")}.`);
      if (kept.length > 0) print(["Damaged files were kept, and can be deleted:", ...kept].join("\n  "));
    }
    const damage = readPolicy(home).damage ?? readProjectRecord(home).damage;
    if (damage) throw new DamageError({ ...damage, command: undefined });
  });

const upkeepCommand = command("upkeep", "Finish the slow work that a hook put off", ["mo memory upkeep"])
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
