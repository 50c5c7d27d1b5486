import { programOf } from "../../hosts/hook_settings.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { DEFAULT_HOST } from "../../hosts/profiles.ts";
import { applyInstall } from "../../install/apply.ts";
import { tryHooks } from "../../install/doctor/hook_trial.ts";
import { handlersIn, hookedFolders, readSettings, settingsPath } from "../../install/host_folders.ts";
import { planInstall } from "../../install/plan.ts";
import { thisProgram } from "../../install/program/layout.ts";
import { checkNameClash, pathAdvice } from "../../install/program/search_path.ts";
import { strictNotes } from "../../install/strict_notes.ts";
import { deletedByUpgrade } from "../../memory/mod.ts";
import { readPolicy } from "../../projects/policy.ts";
import { EXIT } from "../../system/errors.ts";
import { installedProgram } from "../../system/model_command.ts";
import { relativeInside } from "../../system/path.ts";
import { isPaused } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import { VERSION } from "../../system/version.ts";
import { askYesOrNo } from "../ask.ts";
import { command, scopeOf, setExitCode } from "../command.ts";
import { fileActionsOf, hostsOf, printActions, printFindings, printNotes, targetOption } from "../install_output.ts";
import { untilInterrupted } from "../interruption.ts";
import { fromHome } from "../library_output.ts";
import { isInteractive, orWarn, print, printJson } from "../output.ts";
import { pastConversations, printScan, readConversations } from "../scanning.ts";
import { uninstall } from "../uninstalling.ts";

const NEXT_STEPS = "`mo scan` reads your past conversations, and `mo doctor` checks everything.";

function hookPrograms(): string[] {
  return hookedFolders().flatMap((found) => handlersIn(readSettings(settingsPath(found)), found.host)).map(programOf);
}

function upgradeNotes(home: string): string[] {
  const doomed = deletedByUpgrade(home).map((path) => relativeInside(home, path)?.split(/[\\/]/)[0]);
  if (doomed.length === 0) return [];
  return [
    "When this mo first opens your memory, it looks through it again for secrets. It then deletes what may quote one, " +
    `in ${home}: ${[...new Set(doomed)].join(", ")}. Copy any report or log that you want to keep. ` +
    "`mo report` makes a new report.",
  ];
}

function pathNotes(home: string): string[] {
  const advice = pathAdvice(home);
  return advice ? [`The hooks do not need mo on PATH. To type \`mo\` yourself, ${advice}`] : [];
}

async function offerToRead(scope: Scope): Promise<void> {
  const found = pastConversations();
  const question = "Read your past conversations now, to find rules and routines? Nothing leaves this machine.";
  const isOn = !isPaused(readPolicy(scope.home).pauses);
  if (isOn && found.files.length > 0 && await askYesOrNo(question, { byDefault: true })) {
    await orWarn(async () => printScan(scope.home, await readConversations(scope, found)));
  }
  const mo = pathAdvice(scope.home) ? fromHome(installedProgram(scope.home)) : "mo";
  print(`\nNext, in a project of yours: ${mo} review`, "bold");
}

export default command("install", "Add mo to Claude Code or Codex, or upgrade it", [
  "mo install --target=both",
  "mo install --dry-run",
])
  .addOption(targetOption(`what to install it for; by default ${DEFAULT_HOST}, and wherever mo already is`))
  .option("--dry-run", "print the diff and change nothing")
  .option("--uninstall", "the same as mo uninstall")
  .option("--project <dir>", "file the original Meta-Orchestrator's memory under the project in this folder")
  .option("--json", "print JSON")
  .action(async (options) => {
    if (options.uninstall) return await uninstall(options);
    const { home, project } = scopeOf(options);
    const dryRun = Boolean(options.dryRun);
    const plan = planInstall(home, hostsOf(options.target ?? DEFAULT_HOST), await thisProgram(home, hookPrograms()));
    const actions = fileActionsOf(plan);
    const upgrade = [...upgradeNotes(home), ...strictNotes({ home, project })];
    // The writing takes a moment. A signal does not cut it short, which would leave files half written.
    const applied = dryRun ? [] : await untilInterrupted(() => applyInstall(plan, project));
    const notes = [...plan.notes, ...upgrade, ...applied, ...plan.nextSteps];
    const checks = dryRun ? [] : [...await tryHooks(home, plan.hostFolders), ...checkNameClash(home)];
    const works = checks.every(({ status }) => status !== "failed");
    if (!works) setExitCode(EXIT.refused);
    const isInstalled = works && !dryRun;
    const asks = isInstalled && isInteractive() && !options.json;
    if (isInstalled) notes.push(...pathNotes(home), ...asks ? [] : [NEXT_STEPS]);
    if (options.json) return printJson({ dry_run: dryRun, actions, checks, notes });

    const hosts = [...new Set(plan.hostFolders.map(({ host }) => HOSTS[host].title))].join(" and ");
    if (actions.length === 0) print(`mo ${VERSION} is already installed for ${hosts}. Nothing was changed.`, "bold");
    else if (dryRun) print("This is what would be done. Nothing was changed.", "bold");
    else print(`Installed mo ${VERSION} for ${hosts}.`, "bold");
    printActions(actions, home, dryRun);
    if (!dryRun) print(`\nSelf-check${works ? "" : " failed"}:`, "bold");
    printFindings(checks);
    printNotes(notes);
    if (asks) await offerToRead({ home, project });
  });
