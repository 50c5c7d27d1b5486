import type { Scope } from "../../system/project.ts";
import { changeWorkflow } from "../../workflow/save.ts";
import { setEnabled } from "../../workflow/trust.ts";
import type { Fix } from "./finding.ts";

/** Makes a fix that the user has said yes to. @throws {UserError} if its file is no longer as they were shown it. */
export function applyFix(scope: Scope, fix: Fix): void {
  if (fix.type === "edit") changeWorkflow(scope, fix.entry, fix.text);
  else setEnabled(scope, fix.entry.name, { enabled: false, global: false });
}
