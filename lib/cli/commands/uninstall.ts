import { command } from "../command.ts";
import { targetOption } from "../install_output.ts";
import { uninstall } from "../uninstalling.ts";

export default command("uninstall", "Undo the install, keeping your rules, workflows and memory", [
  "mo uninstall",
  "mo uninstall --purge",
])
  .addOption(targetOption("the host to leave; by default both"))
  .option("--dry-run", "print the diff and change nothing")
  .option("--purge", "delete rules, workflows and memory too, after listing them and asking")
  .option("--yes", "purge without asking")
  .option("--json", "print JSON")
  .action((options) => uninstall(options));
