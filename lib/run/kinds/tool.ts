import { commandOf, type ToolStep } from "../../workflow/steps/tool.ts";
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

export const TOOL: StepKind<ToolStep> = {
  needsHost: (step) => !commandOf(step),
  work: {
    perform(step, shop) {
      const command = commandOf(step);
      if (command) return runCommand(command, shop);
      const prompt = `${callOf(step, shop.run)}\n\n${RESULT_REQUEST}`;
      return shop.consult({ prompt, access: "edit", model: DEFAULT_MODEL }, readVerdict);
    },
  },
  instruct(step, listener) {
    const command = commandOf(step);
    return command ? instructCommand(command, listener) : callOf(step, listener.run, listener.inContext);
  },
};
