import { asObject, asString, type JsonObject } from "../../../system/json.ts";
import { dirname, isAbsolute } from "../../../system/path.ts";
import type { Denial } from "../../launch.ts";
import { folderRule } from "../../launch/rules.ts";

/** Reasons for a refusal that outrank any allow rule. */
const FINAL_REASONS = ["hook", "rule", "safetyCheck"];

/** A rule for the program and its subcommand, such as `Bash(git push *)`. */
function commandRule(tool: string, command: string): string {
  const [start] = /^(?:\w+=\S* +)*[^\s"'`$()<>]+(?: +run)?(?: +[a-z][a-z:-]*(?=\s|$))?(?=\s|$)/.exec(command) ?? [];
  return start ? `${tool}(${start} *)` : tool;
}

function commandRules(tool: string, line: string, explanation: string): string[] {
  const commands = (line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|[<>]&|[^;&|\n])+/g) ?? []).map((part) => part.trim());
  const [, listed = ""] = /requires? approval: (.*)/s.exec(explanation) ?? [];
  const named = commands.filter((command) => command && listed.includes(command));
  return (named.length > 0 ? named : commands.filter(Boolean)).map((command) => commandRule(tool, command));
}

function rulesFor(tool: string, target: string, explanation: string): string[] {
  if (tool === "Bash" || tool === "PowerShell") return commandRules(tool, target, explanation);
  if (isAbsolute(target) && /Edit$|^Write$/.test(tool)) return [folderRule("Edit", dirname(target))];
  if (isAbsolute(target) && tool === "Read") return [folderRule("Read", dirname(target))];
  if (isAbsolute(target) && (tool === "Glob" || tool === "Grep")) return [folderRule("Read", target)];
  const [, domain] = /^https?:\/\/(?:[^/@]*@)?([^/:?#]+)/.exec(target) ?? [];
  return [tool === "WebFetch" && domain ? `WebFetch(domain:${domain})` : tool];
}

/** The command, path or address in a tool's input. */
export function targetOf(input: JsonObject): string {
  return asString(input.command ?? input.file_path ?? input.notebook_path ?? input.path ?? input.url);
}

/** Reads an entry of `permission_denials`, with the event that gave the reason for it. */
export function denialOf(entry: JsonObject, refusal: JsonObject): Denial {
  const tool = asString(entry.tool_name);
  const target = targetOf(asObject(entry.tool_input));
  const isFinal = FINAL_REASONS.includes(asString(refusal.decision_reason_type));
  return { tool, target, allow: isFinal ? [] : [...new Set(rulesFor(tool, target, asString(refusal.message)))] };
}
