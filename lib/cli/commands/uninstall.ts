import { command } from "../command.ts";
import { targetOption } from "../install_output.ts";
import { uninstall } from "../uninstalling.ts";

export default command("uninstall", "Remove mo, keeping your rules, workflows and memory", [
  "mo uninstall",
  "mo uninstall --purge",
])
  .addOption(targetOption("remove mo from Claude Code or Codex; by default both"))
  .option("--dry-run", "print the diff and change nothing")
  .option("--purge", "delete rules, workflows and memory too, after listing them and asking")
  .option("--yes", "purge without asking")
  .option("--json", "print JSON")
  .action((options) => uninstall(options));
