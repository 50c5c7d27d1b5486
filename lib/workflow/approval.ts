// Trust outlasts changes to a file. A headless run has no host to ask before each command, so the commands that the
// user accepted are remembered too.
import { createHash } from "node:crypto";
import { basename } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { commandOf } from "./steps/tool.ts";
import { readTrust, setCommands } from "./trust.ts";
import type { Workflow } from "./workflow.ts";

/** A file of the project's library. */
interface ProjectWorkflow {
  path: string;
  workflow: Workflow;
}

/** What the workflow's tool steps run or call, one entry for each. */
export function commandsOf({ composition }: Workflow): { step: string; text: string }[] {
  return composition.steps.flatMap((step) =>
    step.kind === "tool"
      ? { step: step.id, text: `${step.tool}: ${commandOf(step)?.cmd ?? JSON.stringify(step.params)}` }
      : []
  );
}

function hashOf(workflow: Workflow): string {
  return createHash("sha256").update(JSON.stringify(commandsOf(workflow).map(({ text }) => text))).digest("hex");
}

/** Whether the commands differ from the ones that the user last accepted. */
export function commandsChanged(scope: Scope, { path, workflow }: ProjectWorkflow): boolean {
  const accepted = readTrust(scope).commands.get(basename(path));
  return accepted !== undefined && accepted !== hashOf(workflow) && commandsOf(workflow).length > 0;
}

export function acceptCommands(scope: Scope, { path, workflow }: ProjectWorkflow): void {
  setCommands(scope, basename(path), hashOf(workflow));
}
