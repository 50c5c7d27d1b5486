import { applyInstall } from "../../install/apply.ts";
import { targetOf } from "../../install/changes.ts";
import { tryHooks } from "../../install/hook_trial.ts";
import { pathAdvice } from "../../install/path_advice.ts";
import { type Plan, planInstall } from "../../install/plan.ts";
import { thisProgram } from "../../install/program.ts";
import { HOSTS, settingsPath } from "../../install/sites.ts";
import { EXIT } from "../../system/errors.ts";
import { VERSION } from "../../system/version.ts";
import { command, scopeOf, setExitCode } from "../command.ts";
import { actionsOf, printActions, printFindings, printNotes, targetOption, TARGETS } from "../install_output.ts";
import { print, printJson } from "../output.ts";
import { uninstall } from "../uninstalling.ts";

function nextSteps({ home, sites, changes }: Plan): string[] {
  const needsApproval = sites.filter(({ host }) => host === "codex")
    .some((site) => changes.some(({ path }) => path === targetOf(settingsPath(site))));
  const advice = pathAdvice(home);
  return [
    needsApproval && 'One step is left for Codex: start `codex` and approve mo\'s hooks under "Hooks need review", ' +
      "or type /hooks. Until then it records nothing.",
    advice && `The hooks do not need mo on PATH. To type \`mo\` yourself, ${advice}`,
    "`mo scan` learns from your past conversations, and `mo doctor` checks everything.",
  ].filter((step) => typeof step === "string");
}

export default command("install", "Install or upgrade mo's hooks, skills and program", [
  "mo install --target=both",
  "mo install --dry-run",
])
  .addOption(targetOption("the host to install for; by default claude, and wherever mo already is"))
  .option("--dry-run", "print the diff and change nothing")
  .option("--uninstall", "the same as mo uninstall")
  .option("--project <dir>", "file the original Meta-Orchestrator's memory under the project in this folder")
  .option("--json", "print JSON")
  .action(async (options) => {
    if (options.uninstall) return await uninstall(options);
    const { home, project } = scopeOf(options);
    const dryRun = Boolean(options.dryRun);
    const plan = planInstall(home, TARGETS[options.target ?? "claude"], await thisProgram(home));
    const actions = actionsOf(plan);
    const notes = [...plan.notes, ...dryRun ? [] : await applyInstall(plan, project)];
    const checks = dryRun ? [] : await tryHooks(plan.sites);
    const works = checks.every(({ status }) => status !== "failed");
    if (!works) setExitCode(EXIT.refused);
    if (works && !dryRun) notes.push(...nextSteps(plan));
    if (options.json) return printJson({ dry_run: dryRun, actions, checks, notes });

    const hosts = [...new Set(plan.sites.map(({ host }) => HOSTS[host].title))].join(" and ");
    if (actions.length === 0) print(`mo ${VERSION} is already installed for ${hosts}. Nothing was changed.`, "bold");
    else if (dryRun) print("This is what would be done. Nothing was changed.", "bold");
    else print(`Installed mo ${VERSION} for ${hosts}.`, "bold");
    printActions(actions, home, dryRun);
    if (!dryRun) print(`\nSelf-check${works ? "" : " failed"}:`, "bold");
    printFindings(checks);
    printNotes(notes);
  });
