import { asString, type JsonObject } from "../../system/json.ts";
import { agentOperation, mcpAction, shellCall } from "../../turns/call_reading.ts";
import type { Place } from "../../turns/shell/actions.ts";
import type { Operation, ToolCall } from "../../turns/tool_call.ts";

/** Tools with which the model organises itself. They say nothing about the task. */
const HOUSEKEEPING =
  /^(?:Todo\w+|Task(?:Create|Update|List|Get|Output|Stop)|ToolSearch|\w+PlanMode|AskUserQuestion|BashOutput|Kill\w+|Monitor|ListAgents|SendMessage|Team\w+|ScheduleWakeup|StructuredOutput|ReportFindings|SubagentHandback)$/;

function operationsFor(name: string, input: JsonObject): Operation[] {
  const file = asString(input.file_path) || asString(input.notebook_path);
  switch (name) {
    case "Read":
    case "NotebookRead":
      return [{ action: "Read", ...(file && { file }) }];
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return [{ action: "Edit", ...(file && { file }) }];
    case "Grep":
    case "Glob":
    case "LS":
    case "LSP":
      return [{ action: "Search" }];
    case "WebFetch":
    case "WebSearch":
      return [{ action: "Web" }];
    case "Agent":
    case "Task":
      return [agentOperation(asString(input.subagent_type), asString(input.model), asString(input.description))];
    case "Skill":
    case "SlashCommand":
      return [{ action: `Skill(${(asString(input.skill) || asString(input.command)).replace(/^\/|\s.*/gs, "")})` }];
    default:
      return !name || HOUSEKEEPING.test(name) ? [] : [{ action: mcpAction(name) }];
  }
}

/** What one Claude Code tool call does. */
export function claudeCall(name: string, input: JsonObject, place: Required<Place>): ToolCall {
  if (name !== "Bash" && name !== "PowerShell") return { operations: operationsFor(name, input) };
  return shellCall(asString(input.command), name === "Bash" ? "sh" : "powershell", place);
}
