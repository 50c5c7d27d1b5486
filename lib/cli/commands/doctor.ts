import { examine } from "../../install/doctor/doctor.ts";
import { EXIT } from "../../system/errors.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { printFindings } from "../install_output.ts";
import { print, printJson } from "../output.ts";

export default projectCommand("doctor", "Test that mo is installed and working", ["mo doctor"])
  .action(async (options) => {
    const checks = await examine(scopeOf(options));
    const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
    const [failures, warnings] = [count("failed"), count("warning")];
    if (failures > 0) setExitCode(EXIT.refused);
    if (options.json) return printJson({ ok: failures === 0, checks });
    printFindings(checks);
    print(failures + warnings === 0 ? "\nAll is well." : `\nFailed: ${failures}. Warnings: ${warnings}.`, "bold");
  });
