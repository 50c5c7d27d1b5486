import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import type { Breach } from "./judge.ts";

const MAX_SHOWN = 200;

/** The part of a call that broke a check, fit to be shown. */
export function shownCall({ act, file }: Breach): string {
  const text = act.words?.map(({ raw }) => raw).join(" ") || (file ? `${act.action} ${file}` : act.action);
  return oneLine(redact(`${text}${act.output ? ` > ${act.output}` : ""}`.slice(0, 10 * MAX_SHOWN)), MAX_SHOWN);
}
