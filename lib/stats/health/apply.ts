import { UserError } from "../../system/errors.ts";
import { realPath, replaceFile, statIfExists } from "../../system/files.ts";
import type { Scope } from "../../system/project.ts";
import { decodeExact, encodeExact } from "../../text/exact_text.ts";
import { acceptCommands, commandsChanged } from "../../workflow/approval.ts";
import { setEnabled } from "../../workflow/trust.ts";
import type { EditFix, Fix } from "./finding.ts";

function applyEdit(scope: Scope, { entry, text, workflow }: EditFix): void {
  const path = realPath(entry.path);
  const info = statIfExists(path);
  const current = info && decodeExact(Deno.readFileSync(path));
  if (!info || current?.text !== entry.text) {
    throw new UserError(`Cannot change "${entry.path}": it has changed since the fix was worked out`, {
      remedy: "Run `mo review` again.",
    });
  }
  // The user has seen only the diff, so a yes to it does not accept commands that someone else changed earlier.
  const keepsApproval = entry.source === "project" && !commandsChanged(scope, entry);
  replaceFile(path, encodeExact({ ...current, text }), info.mode ? { mode: info.mode & 0o777 } : {});
  if (keepsApproval) acceptCommands(scope, { path: entry.path, workflow });
}

/** Makes a fix that the user has said yes to. @throws {UserError} if its file is no longer as they were shown it. */
export function applyFix(scope: Scope, fix: Fix): void {
  if (fix.type === "edit") applyEdit(scope, fix);
  else setEnabled(scope, fix.entry.name, { enabled: false, global: false });
}
