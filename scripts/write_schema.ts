import { workflowJsonSchema } from "../lib/workflow/save.ts";

Deno.writeTextFileSync(new URL("../schema/workflow.schema.json", import.meta.url), workflowJsonSchema());
