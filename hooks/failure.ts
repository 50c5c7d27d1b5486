import { describeError } from "../lib/system/errors.ts";
import { moHome } from "../lib/system/home.ts";
import { writeLog } from "../lib/system/log.ts";
import { redact } from "../lib/text/redact.ts";

/** Logs what went wrong in a hook, and gives the fuller account for `MO_DEBUG`. Both are redacted. */
export function logFailure(error: unknown): string {
  writeLog(moHome(), "hook", redact(describeError(error)));
  return redact(error instanceof Error && error.stack || describeError(error));
}
