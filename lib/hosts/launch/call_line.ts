import { relativeInside } from "../../system/path.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";

const MAX_READ = 4000;
const MAX_SHOWN = 300;

/** A tool call on one line, without secrets. A target that is a path below `cwd` is given from there. */
export function callLine(tool: string, targets: string[], cwd: string): string {
  const shown = targets.map((target) => relativeInside(cwd, target) || target).join(", ");
  return oneLine(redact(`${tool} ${shown}`.slice(0, MAX_READ)), MAX_SHOWN);
}
