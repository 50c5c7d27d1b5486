import template from "../../workflows/_TEMPLATE.yaml" with { type: "text" };
import { stringifyYaml } from "../text/yaml.ts";
import { SCHEMA_LINE } from "./render.ts";

/** The template as the text of a new workflow, with its name for a trigger. */
export function scaffoldWorkflow(name: string): string {
  return SCHEMA_LINE + template.replace(/^#.*\r?\n/, "")
    .replace("my-workflow", () => stringifyYaml(name).trim())
    .replace("- my workflow", () => `- ${stringifyYaml(name.replace(/[-_]+/g, " ")).trim()}`);
}
