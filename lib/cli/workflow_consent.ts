// What a person is shown before they accept a workflow. Nothing in it is clipped, and nothing is invisible.
import { lastAccepted, plainLines } from "../projects/accepted.ts";
import type { Scope } from "../system/project.ts";
import { unifiedDiff } from "../text/diff.ts";
import { revealed } from "../text/printable.ts";
import { stringifyYaml } from "../text/yaml.ts";
import { drawWorkflow } from "../workflow/drawing.ts";
import { commandsOf, withoutDefaults, type Workflow } from "../workflow/workflow.ts";

/** The workflow's commands, or those of the steps that `only` picks. A bar marks the further lines of one. */
export function listCommands(workflow: Workflow, only: (step: string) => boolean = () => true): string {
  return commandsOf(workflow).filter(({ step }) => only(step))
    .map(({ step, text }) => `${step} runs ${revealed(text).trim().replaceAll("\n", "\n  | ")}`).join("\n");
}

/** How a project's file differs from the version last accepted, if that is known. */
export function diffSinceAccepted(scope: Scope, fileName: string, text: string, title = fileName): string | undefined {
  const before = lastAccepted(scope, fileName);
  return before && revealed(unifiedDiff(title, before, plainLines(text))).trimEnd();
}

/** The change if there is one, else the whole workflow as mo reads it; then the order of its steps and its commands. */
export function consentText(workflow: Workflow, change?: string): string {
  const text = change || revealed(stringifyYaml(withoutDefaults(workflow))).trimEnd();
  return [text, drawWorkflow(workflow, { gists: false }), listCommands(workflow)].filter(Boolean).join("\n\n");
}
