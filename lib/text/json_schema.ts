import { toJsonSchema } from "@valibot/to-json-schema";
import type { GenericSchema } from "valibot";
import { readTextIfExists, replaceFile } from "../system/files.ts";

/** The text of the JSON Schema with which editors complete and check a kind of file. */
export function jsonSchemaText(title: string, schema: GenericSchema): string {
  return `${JSON.stringify({ title, ...toJsonSchema(schema, { typeMode: "input" }) }, null, 2)}\n`;
}

/** Writes a schema beside the files that name it, unless it is there already, with whatever line endings. */
export function keepSchema(path: string, text: string): void {
  if (readTextIfExists(path)?.replaceAll("\r", "") !== text) replaceFile(path, text);
}
