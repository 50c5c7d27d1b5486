import { DEFAULT_HOST, isHostName, PROFILES } from "../../hosts/profiles.ts";
import { plainLines } from "../../projects/accepted.ts";
import { OFFER_SIZE, offerText } from "../../run/offer/offer.ts";
import { audienceOf } from "../../run/offer/steps.ts";
import { EXIT, usageError } from "../../system/errors.ts";
import { modelCommand } from "../../system/model_command.ts";
import { basename } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine, revealed } from "../../text/printable.ts";
import { typedCommand } from "../../turns/directives.ts";
import { drawWorkflow, toMermaid } from "../../workflow/drawing.ts";
import { type LibraryEntry, loadLibrary, lookUp, usable } from "../../workflow/library.ts";
import { Option, projectCommand, scopeOf } from "../command.ts";
import { forConversation } from "../equivalents.ts";
import { entryJson, shortPath } from "../library_output.ts";
import { print, printJson, warn } from "../output.ts";
import { diffSinceAccepted } from "../workflow_consent.ts";

function fileText(text: string): string {
  return revealed(plainLines(text)).trimEnd();
}

function printInFull({ name, source, path, text, workflow }: LibraryEntry): void {
  print(`${name} (${source === "built-in" ? source : shortPath(path)})`, "bold");
  print(oneLine(workflow.description, 300));
  print(`\n${drawWorkflow(workflow)}\n\n${fileText(text)}`);
}

function offerFor(scope: Scope, entry: LibraryEntry, name: string | true): string {
  const audience = audienceOf(scope, PROFILES[isHostName(name) ? name : DEFAULT_HOST], scope.project.root);
  return offerText(entry, { ...audience, mo: modelCommand(scope.home), request: "", chosen: false, room: OFFER_SIZE });
}

function fileNamed(scope: Scope, name: string): ReturnType<typeof lookUp> {
  const library = loadLibrary(scope);
  try {
    return lookUp(library, name);
  } catch (error) {
    // In a conversation, this command also takes the number of a routine or the id of a rule.
    throw typedCommand(`mo show ${name}`) ? forConversation(["show", name], EXIT.refused) : error;
  }
}

export default projectCommand("show", "Draw a workflow and print its file", [
  "mo show bug-fix-workflow",
  "mo show api-migration --mermaid",
  "mo show code-review --offer codex",
])
  .argument("[name]", "a workflow, or its file")
  .addOption(new Option("--mermaid", "print only a Mermaid flowchart").conflicts(["json", "yaml"]))
  .addOption(new Option("--yaml", "print only the file").conflicts("json"))
  .addOption(
    new Option("--offer [host]", "print only what a model is told, without its context")
      .choices(Object.keys(PROFILES)).conflicts(["json", "yaml", "mermaid"]),
  )
  .action((name, options) => {
    const scope = scopeOf(options);
    if (name === undefined) {
      throw usageError(
        "Cannot show it: no workflow is named",
        "`mo list` lists the names. To see what mo proposes, use `mo review`.",
      );
    }
    const entry = usable(fileNamed(scope, name));
    const { path, text, workflow } = entry;
    if (options.json) return printJson({ ...entryJson(entry), workflow, text });
    const note = options.mermaid || options.yaml || options.offer ? warn : (line: string) => print(line, "yellow");
    if (!entry.trusted) {
      note(`Untrusted: it is neither offered nor run until the user runs \`mo trust ${basename(path)}\`.`);
    }
    if (entry.changed) {
      note(`Changed since the user accepted it. \`mo trust ${basename(path)}\` accepts the change.`);
      const change = diffSinceAccepted(scope, basename(path), text);
      if (change) note(`${change}\n`);
    }
    if (!entry.enabled) note(`Disabled: \`mo enable ${entry.name}\` lets it be offered again.`);
    if (options.mermaid) print(toMermaid(workflow));
    else if (options.yaml) print(fileText(text));
    else if (options.offer) print(offerFor(scope, entry, options.offer));
    else printInFull(entry);
  });
