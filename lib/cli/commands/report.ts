import { loadReport } from "../../stats/report/contents.ts";
import { saveReport } from "../../stats/report/file.ts";
import { renderReport } from "../../stats/report/page.ts";
import { openInBrowser } from "../browser.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";

export default projectCommand("report", "Write this project's routines, workflows and runs as one HTML page", [
  "mo report",
  "mo report --output report.html --no-open",
])
  .option("-o, --output <file>", "write it here, not under mo's home")
  .option("--no-open", "do not open it in a browser, even from a terminal")
  .action(async (options) => {
    const scope = scopeOf(options);
    const path = saveReport(scope, renderReport(await loadReport(scope)), options.output);
    if (options.json) return printJson({ path });
    print(path);
    if (options.open && isInteractive() && !openInBrowser(path)) warn("Open that file in a browser.");
  });
