import { listBrainRuns } from "../../brain/listing.ts";
import { loadOverview } from "../../stats/overview.ts";
import { renderReport, saveReport } from "../../stats/report/page.ts";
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
    const page = renderReport(await loadOverview(scope), listBrainRuns(scope, Deno.cwd()));
    const path = saveReport(scope, page, options.output);
    if (options.json) return printJson({ path });
    print(path);
    if (options.open && isInteractive() && !openInBrowser(path)) warn("Open that file in a browser.");
  });
