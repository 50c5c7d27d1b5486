import { asString, type JsonObject } from "../../system/json.ts";
import { agentOperation, mcpOperations, shellCall } from "../../turns/call_reading.ts";
import { asIncidental, type Place } from "../../turns/shell/actions.ts";
import type { Operation, ToolCall } from "../../turns/tool_call.ts";

/** Tools with which the model organises itself. They say nothing about the task. */
const HOUSEKEEPING =
  /^(?:Todo\w+|Task(?:Create|Update|List|Get|Output|Stop)|ToolSearch|\w+PlanMode|AskUserQuestion|BashOutput|Kill\w+|Monitor|ListAgents|SendMessage|Team\w+|ScheduleWakeup|StructuredOutput|ReportFindings|SubagentHandback)$/;

function operationsFor(name: string, input: JsonObject, place: Place): Operation[] {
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
      return !name || HOUSEKEEPING.test(name) ? [] : mcpOperations(name, input, place);
  }
}

/** What one Claude Code tool call does. */
export function claudeCall(name: string, input: JsonObject, place: Required<Place>): ToolCall {
  const isMonitor = name === "Monitor" && input.command;
  if (name !== "Bash" && name !== "PowerShell" && !isMonitor) return { operations: operationsFor(name, input, place) };
  const call = shellCall(asString(input.command), name === "PowerShell" ? "powershell" : "sh", place);
  return isMonitor ? { ...call, operations: asIncidental(call.operations) } : call;
}
