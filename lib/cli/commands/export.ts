import { HOSTS } from "../../hosts/hosts.ts";
import { hookedFolders } from "../../install/host_folders.ts";
import { exportSkill } from "../../install/skill_export.ts";
import { findWorkflow } from "../../workflow/library.ts";
import { Option, projectCommand, scopeOf } from "../command.ts";
import { hostsOf, targetOption } from "../install_output.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson, warn } from "../output.ts";

export default projectCommand("export", "Write a workflow as a skill that works without mo", [
  "mo export code-review --to skill",
  "mo export release --to skill --target codex --global",
])
  .argument("<name>", "a workflow, or its file")
  .addOption(new Option("--to <format>", "the format to write").choices(["skill"] as const).default("skill"))
  .addOption(targetOption("Claude Code or Codex; by default wherever mo is installed, or else both"))
  .option("--global", "write it among your own skills, not the project's")
  .option("--name <name>", "the skill's name; by default the workflow's")
  .option("--force", "replace a skill of that name")
  .action((workflow, options) => {
    const scope = scopeOf(options);
    const entry = findWorkflow(scope, workflow);
    const { name = entry.name, target, global = false, force = false } = options;
    const hooked = target ? [] : hookedFolders().map(({ host }) => host);
    const hosts = hooked.length > 0 ? hooked : hostsOf(target ?? "both");
    const skills = exportSkill(entry, scope.project, { name, hosts, global, force });
    for (const { host, rivals } of skills) {
      for (const rival of rivals) warn(`${HOSTS[host].title} also finds ${rival}. Keep only one skill with that name.`);
    }
    if (!/^[a-z\d-]{1,64}$/.test(name)) {
      warn(
        "Claude Code or Codex may not run a skill whose name has more than a-z, digits and -. Rename it with --name.",
      );
    }
    if (options.json) return printJson({ name, skills: skills.map(({ host, folder }) => ({ host, folder })) });
    for (const { host, folder } of skills) {
      print(`Wrote ${shortPath(folder)}. In ${HOSTS[host].title}, type ${HOSTS[host].skillPrefix}${name}`);
    }
    print("It is a copy: the model follows it by itself, and later changes to the workflow do not reach it.", "dim");
  });
