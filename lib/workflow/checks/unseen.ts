// Characters that a screen would not show are dealt with as a file is read, so no later reader of a workflow meets one.
import { isObject } from "../../system/json.ts";
import { printable, revealed } from "../../text/printable.ts";
import type { YamlPath } from "../../text/yaml.ts";
import { error, type UnplacedProblem, warning } from "../problem.ts";

/** Pasted requests bring such characters along, and spelt out they would spoil the match. */
const MATCHED_KEYS: unknown[] = ["triggers", "examples", "neg-keywords"];

function isExecuted([top, , , key]: YamlPath): boolean {
  return top === "composition" && (key === "params" || key === "tool" || key === "folder");
}

function visibleText(text: string, path: YamlPath, report: (finding: UnplacedProblem) => void): string {
  const shown = revealed(isExecuted(path) ? text : text.replaceAll("\r\n", "\n"));
  if (shown === text) return text;
  const at = shown.split("").findIndex((unit, i) => unit !== text[i]);
  const character = `U+${text.codePointAt(at)?.toString(16).toUpperCase().padStart(4, "0")}`;
  if (isExecuted(path)) {
    const remedy = "Remove it, or let the command spell it out, as printf '\\033' does.";
    report(error(path, `What this step runs holds ${character}, which a screen would not show`, remedy));
    return shown;
  }
  report(warning(path, `This text holds ${character}, which a screen would not show`, "Remove it."));
  return MATCHED_KEYS.includes(path[0]) ? printable(text) : shown;
}

/** A file's data with such characters spelt out. That would change a command, so one in a command is an error. */
export function visibleData(data: unknown, report: (finding: UnplacedProblem) => void, path: YamlPath = []): unknown {
  if (typeof data === "string") return visibleText(data, path, report);
  if (Array.isArray(data)) return data.map((item, i) => visibleData(item, report, [...path, i]));
  if (!isObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [
      visibleText(key, [...path, key], report),
      visibleData(value, report, [...path, key]),
    ]),
  );
}
