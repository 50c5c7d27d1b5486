import { statIfExists } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { commandOf, type ToolStep } from "../../workflow/steps.ts";
import { staysInside } from "../containment.ts";
import { RESULT_REQUEST } from "../result_line.ts";
import type { RunView } from "../run.ts";
import { promptFor, Values } from "../step_prompt.ts";
import { readVerdict } from "./agent.ts";
import { instructCommand, runCommand } from "./command.ts";
import { DEFAULT_MODEL, type StepKind } from "./kind.ts";

function callOf({ id, tool, params, prompt = "" }: ToolStep, run: RunView, inContext = false): string {
  const values = new Values(run);
  const filled = JSON.stringify(params, (_, value) => typeof value === "string" ? values.fill(id, value) : value, 2);
  const call = `Call the tool "${tool}" (its letter case may differ) with these arguments, and report what it ` +
    `returns. If there is no such tool, or the call fails, the step has failed.\n${filled}`;
  return [call, promptFor(run, id, prompt, { inContext })].filter(Boolean).join("\n\n");
}

/** Where the step runs, and what is wrong with that place, if anything. An earlier step may have made or moved it. */
export function placeOf({ folder }: ToolStep, root: string): { cwd: string; problem?: string } {
  if (folder === undefined) return { cwd: root };
  const cwd = join(root, ...folder.split(/[\\/]/));
  if (staysInside(root, cwd)) return { cwd };
  return { cwd, problem: `The folder "${folder}" leads out of the project. Replace the link, or change the step.` };
}

const inFolder = ({ folder }: ToolStep, cwd: string): string => folder ? `Work in ${cwd}.\n` : "";

export const TOOL: StepKind<ToolStep> = {
  needsHost: (step) => !commandOf(step),
  work: {
    async perform(step, context) {
      const [command, { cwd, problem }] = [commandOf(step), placeOf(step, context.cwd)];
      if (problem) return { ok: false, error: problem };
      if (!statIfExists(cwd)?.isDirectory) {
        return { ok: false, error: `There is no folder "${step.folder}" in the project. Correct the step's folder.` };
      }
      if (command) return await runCommand(command, { ...context, cwd });
      const prompt = `${inFolder(step, cwd)}${callOf(step, context.run)}\n\n${RESULT_REQUEST}`;
      return await context.callModel({ prompt, access: "edit", model: DEFAULT_MODEL }, readVerdict);
    },
  },
  instruct(step, context) {
    const [command, { cwd, problem }] = [commandOf(step), placeOf(step, context.root)];
    if (problem) return `Do nothing, and report this step as failed. ${problem}`;
    if (command) return instructCommand(command, context, cwd);
    return inFolder(step, cwd) + callOf(step, context.run, context.inContext);
  },
};
