import { workflowJsonSchema } from "../lib/workflow/json_schema.ts";

Deno.writeTextFileSync(new URL("../schema/workflow.schema.json", import.meta.url), workflowJsonSchema());
