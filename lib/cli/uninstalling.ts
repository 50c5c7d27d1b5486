import { HOSTS } from "../hosts/hosts.ts";
import { applyUninstall } from "../install/apply.ts";
import { homeData } from "../install/home_files.ts";
import { planUninstall } from "../install/plan.ts";
import { EXIT, usageError, UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { moHome } from "../system/home.ts";
import { confirm } from "./ask.ts";
import { fileActionsOf, hostsOf, printActions, printNotes, type Target } from "./install_output.ts";
import { untilInterrupted } from "./interruption.ts";
import { isInteractive, print, printJson, warn } from "./output.ts";

export interface UninstallOptions {
  target?: Target;
  dryRun?: true;
  purge?: true;
  yes?: true;
  json?: true;
}

async function confirmPurge(data: string[]): Promise<void> {
  warn(`This deletes your rules, workflows and memory for good:\n${data.map((path) => `  ${path}`).join("\n")}`);
  if (!isInteractive()) {
    throw new UserError("Nothing was changed, because there is no terminal to ask on", {
      remedy: "To go ahead, add --yes.",
      exitCode: EXIT.waiting,
    });
  }
  if (!await confirm("Delete them?")) throw new UserError("Nothing was changed");
}

/** Does `mo uninstall`, which is also `mo install --uninstall`. */
export async function uninstall({ target = "both", dryRun, purge, yes, json }: UninstallOptions): Promise<void> {
  const home = moHome();
  const plan = planUninstall(home, hostsOf(target));
  if (purge && plan.after) {
    throw usageError("Cannot purge while mo stays installed for Claude Code or Codex", "Leave out --target.");
  }
  const data = purge ? homeData(home, plan.before) : [];
  if (data.length > 0 && !dryRun && !yes) await confirmPurge(data);
  const actions = fileActionsOf(plan, data);
  const notes = [
    ...plan.notes,
    ...dryRun ? [] : await untilInterrupted(() => Promise.resolve(applyUninstall(plan, data))),
  ];
  if (!dryRun && !plan.after && exists(home)) {
    notes.push(
      purge
        ? `${home} stays, because it holds files that may not be mo's.`
        : `Your rules, workflows and memory stay in ${home}. Delete that folder to be rid of them too.`,
    );
  }
  if (json) return printJson({ dry_run: Boolean(dryRun), actions, notes });
  if (actions.length === 0) print("Nothing to remove: mo is not installed there.");
  else if (dryRun) print("This is what would be done. Nothing was changed.", "bold");
  else if (plan.after) print(`Removed mo from ${hostsOf(target).map((host) => HOSTS[host].title).join(", ")}.`, "bold");
  else print("Removed mo.", "bold");
  printActions(actions, home, Boolean(dryRun));
  printNotes(notes);
}
