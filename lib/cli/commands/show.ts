import { basename } from "../../system/path.ts";
import { oneLine, revealed } from "../../text/printable.ts";
import { drawWorkflow } from "../../workflow/drawing.ts";
import { type LibraryEntry, loadLibrary, lookUp, usable } from "../../workflow/library.ts";
import { toMermaid } from "../../workflow/mermaid.ts";
import { plainLines } from "../../workflow/versions.ts";
import { Option, projectCommand, scopeOf } from "../command.ts";
import { entryJson, shortPath } from "../library_output.ts";
import { print, printJson, warn } from "../output.ts";
import { changeIn } from "../workflow_consent.ts";

function fileText(text: string): string {
  return revealed(plainLines(text)).trimEnd();
}

function printInFull({ name, source, path, text, workflow }: LibraryEntry): void {
  print(`${name} (${source === "built-in" ? source : shortPath(path)})`, "bold");
  print(oneLine(workflow.description, 300));
  print(`\n${drawWorkflow(workflow)}\n\n${fileText(text)}`);
}

export default projectCommand("show", "Draw a workflow and print its file.", [
  "mo show bug-fix-workflow",
  "mo show api-migration --mermaid",
])
  .argument("<name>", "a workflow, or its file")
  .addOption(new Option("--mermaid", "print only a Mermaid flowchart").conflicts(["json", "yaml"]))
  .addOption(new Option("--yaml", "print only the file").conflicts("json"))
  .action((name, options) => {
    const scope = scopeOf(options);
    const entry = usable(lookUp(loadLibrary(scope), name));
    const { path, text, workflow } = entry;
    if (options.json) return printJson({ ...entryJson(entry), workflow, text });
    const note = options.mermaid || options.yaml ? warn : (line: string) => print(line, "yellow");
    if (!entry.trusted) {
      note(`Untrusted: it is neither offered nor run until the user runs \`mo trust ${basename(path)}\`.`);
    }
    if (entry.changed) {
      note(`Changed since the user accepted it. \`mo trust ${basename(path)}\` accepts the change.`);
      const change = changeIn(scope, basename(path), text);
      if (change) note(`${change}\n`);
    }
    if (!entry.enabled) note(`Disabled: \`mo enable ${entry.name}\` lets it be offered again.`);
    if (options.mermaid) print(toMermaid(workflow));
    else if (options.yaml) print(fileText(text));
    else printInFull(entry);
  });
