import type { HostProfile } from "../../hosts/host.ts";
import { oneLine } from "../../text/printable.ts";
import type { AgentStep } from "../../workflow/steps.ts";
import { readResultLine, RESULT_REQUEST } from "../result_line.ts";
import { ROLES } from "../roles.ts";
import type { RunView } from "../run.ts";
import { promptFor } from "../step_prompt.ts";
import type { ConversationContext, Reading, StepKind } from "./kind.ts";

/** Reads an answer that must end with a `Result:` line. */
export function readVerdict(answer: string): Reading {
  const line = readResultLine(answer);
  if (!line) return { fault: 'The answer did not end with "Result: OK", "Result: FAILED" or "Result: BLOCKED"' };
  const { verdict, reason, body: output } = line;
  if (verdict === "OK") return { ok: true, output };
  const why = oneLine(reason || (output.split(/\n\s*\n/).at(-1) ?? ""), 300);
  return { ok: false, error: `The agent reported ${verdict}${why && `: ${why}`}`, output };
}

function taskOf({ id, prompt, commands }: AgentStep, run: RunView, inContext = false): string {
  const usual = commands.length > 0 ? `\n\nCommands that this step usually runs:\n${commands.join("\n")}` : "";
  return promptFor(run, id, prompt, { inContext }) + usual;
}

/** The host's own name for an agent type that every host has. */
export function builtInAgent(type: string, { delegation }: HostProfile): string | undefined {
  return type === "general-purpose" ? delegation.general : type === "Explore" ? delegation.explorer : undefined;
}

function delegation({ agent_type: type, model }: AgentStep, { host, modelName }: ConversationContext): string {
  const { call: how, general } = host.delegation;
  const builtIn = builtInAgent(type, host);
  const named = modelName(model);
  const call = `${how} "${builtIn || type}"${named ? ` and model "${named}"` : ""}, and wait for its answer.`;
  if (builtIn) return call;
  const role = ROLES.get(type);
  if (!role) return `${call} If there is no such agent, the step has failed.`;
  return `${call} If there is no such agent, use "${general}" and put this before the task:\n<role>\n${role.trim()}\n</role>`;
}

export const AGENT: StepKind<AgentStep> = {
  needsHost: () => true,
  work: {
    perform(step, { run, callModel }) {
      const { agent_type: type, model } = step;
      return callModel({
        prompt: `${taskOf(step, run)}\n\n${RESULT_REQUEST}`,
        access: type === "Explore" ? "read" : "edit",
        model,
        agent: ["self", "general-purpose", "Explore"].includes(type) ? undefined : type,
        role: ROLES.get(type),
      }, readVerdict);
    },
  },
  instruct(step, context) {
    if (step.agent_type === "self") return `Do this yourself.\n${taskOf(step, context.run, context.inContext)}`;
    return [
      delegation(step, context),
      "Give it this task, with anything in [brackets] filled in. If its answer has no Result line, ask it once more; " +
      "unless that line says OK, the step has failed.",
      `<task>\n${taskOf(step, context.run)}\n\n${RESULT_REQUEST}\n</task>`,
    ].join("\n");
  },
  // `step done` is itself the verdict, so the line is not needed, but one that says otherwise wins.
  accept: (_, { text }) => readResultLine(text) ? readVerdict(text) : { ok: true, output: text },
};
