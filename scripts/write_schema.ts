import { rulesJsonSchema } from "../lib/rules/edit.ts";
import { workflowJsonSchema } from "../lib/workflow/save.ts";

Deno.writeTextFileSync(new URL("../schema/workflow.schema.json", import.meta.url), workflowJsonSchema());
Deno.writeTextFileSync(new URL("../schema/rules.schema.json", import.meta.url), rulesJsonSchema());
