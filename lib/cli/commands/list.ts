import { clipToWidth } from "../../text/columns.ts";
import { loadFolder, loadLibrary } from "../../workflow/library.ts";
import { libraryTable } from "../../workflow/listing.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { entryJson, shortPath } from "../library_output.ts";
import { isInteractive, print, printJson, screenSize, warn } from "../output.ts";

export default projectCommand("list", "List the workflows available in this project", ["mo list"])
  .option("--workflows-dir <dir>", "list only the workflows in this folder")
  .action((options) => {
    const { workflowsDir } = options;
    const { entries, broken } = workflowsDir === undefined ? loadLibrary(scopeOf(options)) : loadFolder(workflowsDir);
    if (options.json) printJson(entries.map(entryJson));
    else if (entries.length === 0) print("No workflows.");
    else {
      const width = isInteractive() ? screenSize().columns - 1 : Infinity;
      for (const line of libraryTable(entries).split("\n")) print(clipToWidth(line, width));
      if (entries.some(({ trusted }) => !trusted)) {
        print("\nAn untrusted workflow is off. Read it with `mo show NAME`, then accept it with `mo trust NAME`.");
      }
      if (entries.some(({ changed }) => changed)) {
        print("\n`mo trust` shows what has changed since you accepted a file.");
      }
    }
    for (const { path, problems } of broken) warn(`Broken: ${shortPath(path)}, ${summariseErrors(problems)}`);
  });
