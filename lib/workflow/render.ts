// The text of the workflow files that mo writes.
import template from "../../workflows/_TEMPLATE.yaml" with { type: "text" };
import { printable } from "../text/printable.ts";
import { stringifyYaml } from "../text/yaml.ts";
import type { WorkflowFile } from "./workflow.ts";

/** The JSON Schema that `saveWorkflow` keeps beside the workflows. */
export const SCHEMA_FILE = "workflow.schema.json";

/** The first line of a file that mo writes. Being relative, it works offline and in every clone. */
export const SCHEMA_LINE = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n`;

/** The YAML of a workflow, with its keys in the order given, under the schema line and an optional comment. */
export function renderWorkflow(file: WorkflowFile, comment = ""): string {
  const lines = comment.trim() ? printable(comment).trim().split("\n") : [];
  return SCHEMA_LINE + lines.map((line) => `${`# ${line}`.trimEnd()}\n`).join("") + stringifyYaml(file);
}

/** The template as the text of a new workflow, with its name for a trigger. */
export function scaffoldWorkflow(name: string): string {
  return SCHEMA_LINE + template.replace(/^#.*\r?\n/, "")
    .replace("my-workflow", () => stringifyYaml(name).trim())
    .replace("- my workflow", () => `- ${stringifyYaml(name.replace(/[-_]+/g, " ")).trim()}`);
}
