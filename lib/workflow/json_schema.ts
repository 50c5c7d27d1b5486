import { toJsonSchema } from "@valibot/to-json-schema";
import { WORKFLOW } from "./workflow.ts";

/** The text of the JSON Schema with which editors complete and check workflow files. */
export function workflowJsonSchema(): string {
  const schema = { title: "mo workflow", ...toJsonSchema(WORKFLOW, { typeMode: "input" }) };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
