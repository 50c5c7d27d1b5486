// Actions for subagents and MCP tools, named alike on every host.
import type { Work } from "./shell/actions.ts";

const SAME_TYPE = new Map([
  ["", "general-purpose"],
  ["default", "general-purpose"],
  ["worker", "general-purpose"],
  ["explorer", "Explore"],
]);

export function agentWork(hostType: string, model: string, task: string): Work {
  const type = SAME_TYPE.get(hostType) ?? hostType;
  const action = type === "Explore" ? type : type === "general-purpose" ? "Agent" : `Agent(${type})`;
  return { action, agent: { type, ...(model && { model }), ...(task && { task }) } };
}

/** `server.tool` for `mcp__server__tool`, or `mcp.tool` if the server goes by an id. Any other name stays as it is. */
export function mcpAction(name: string): string {
  if (!name.startsWith("mcp__")) return name;
  return name.slice(5).replace(/__+/, ".").replace(/__+/g, "_").replace(/^[\da-f_-]{20,}(?=\.)/, "mcp");
}
