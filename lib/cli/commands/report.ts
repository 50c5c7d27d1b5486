import { pathToFileURL } from "node:url";
import { listBrainRuns } from "../../brain/listing.ts";
import { loadOverview } from "../../stats/overview.ts";
import { renderReport, saveReport } from "../../stats/report/page.ts";
import { isWindows } from "../../system/path.ts";
import { findProgram } from "../../system/program.ts";
import { userEnvironment } from "../../system/runtime_variables.ts";
import { surroundings } from "../../system/surroundings.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";

function openers(env: Record<string, string>): string[] {
  if (env.BROWSER) return [env.BROWSER];
  if (isWindows) return ["explorer"];
  if (env.SSH_CONNECTION && !env.DISPLAY) return [];
  if (Deno.build.os === "darwin") return ["open"];
  // Without a display, xdg-open falls back on a text browser that would take over the terminal.
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ["wslview", "xdg-open"] : ["wslview"];
}

/** Shows a file in the user's browser, without waiting for it. Tells whether there was one to start. */
function openInBrowser(path: string): boolean {
  const env = userEnvironment();
  const [program, ...args] = openers(env).map((name) => findProgram(name, env)).find(Boolean) ?? [];
  if (!program) return false;
  // Explorer reads a comma in a path as the end of it.
  const url = pathToFileURL(path).href.replaceAll(",", "%2C");
  try {
    const streams = { stdin: "null", stdout: "null", stderr: "null" } as const;
    new Deno.Command(program, { args: [...args, url], ...streams, clearEnv: true, env, detached: true }).spawn()
      .unref();
    return true;
  } catch {
    return false;
  }
}

export default projectCommand("report", "Open a page with your rules, workflows and what they cost", [
  "mo report",
  "mo report --output report.html --no-open",
])
  .option("-o, --output <file>", "write it here, not under mo's home")
  .option("--no-open", "do not open it in a browser, even from a terminal")
  .action(async (options) => {
    const scope = scopeOf(options);
    const page = renderReport(await loadOverview(scope), listBrainRuns(scope, surroundings.cwd()));
    const path = saveReport(scope, page, options.output);
    if (options.json) return printJson({ path });
    print(path);
    if (options.open && isInteractive() && !openInBrowser(path)) warn("Open that file in a browser.");
  });
