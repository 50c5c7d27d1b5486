import { asString, type JsonObject } from "../../system/json.ts";
import { agentWork, mcpAction } from "../../turns/named_work.ts";
import type { Place, Work } from "../../turns/shell/actions.ts";
import { shellInput, type ToolInput } from "../../turns/tool_input.ts";

/** Tools with which the model organises itself. They say nothing about the task. */
const HOUSEKEEPING =
  /^(?:Todo\w+|Task(?:Create|Update|List|Get|Output|Stop)|ToolSearch|\w+PlanMode|AskUserQuestion|BashOutput|Kill\w+|Monitor|ListAgents|SendMessage|Team\w+|ScheduleWakeup|StructuredOutput|ReportFindings|SubagentHandback)$/;

function workOf(name: string, input: JsonObject): Work[] {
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
      return [agentWork(asString(input.subagent_type), asString(input.model), asString(input.description))];
    case "Skill":
    case "SlashCommand":
      return [{ action: `Skill(${(asString(input.skill) || asString(input.command)).replace(/^\/|\s.*/gs, "")})` }];
    default:
      return !name || HOUSEKEEPING.test(name) ? [] : [{ action: mcpAction(name) }];
  }
}

/** What one Claude Code tool call does. */
export function claudeToolInput(name: string, input: JsonObject, place: Required<Place>): ToolInput {
  if (name !== "Bash" && name !== "PowerShell") return { work: workOf(name, input) };
  return shellInput(asString(input.command), name === "Bash" ? "sh" : "powershell", place);
}
