import { UserError } from "../../system/errors.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { warn } from "../output.ts";
import { canAsk, type Consent } from "../run_consent.ts";

/** @throws {UserError} unless the user agrees to go ahead with a run in spite of the concern. */
export async function confirmRun(consent: Consent, concern: string, goal: string): Promise<void> {
  if (consent.yes) return;
  const evidence = `Its goal: "${oneLine(redact(goal), 300)}".`;
  if (!canAsk(consent)) {
    throw new UserError(concern, { remedy: `${evidence} Read its folder, then add --yes to go ahead.` });
  }
  warn(`${concern}. ${evidence}`);
  if (!await (await import("../ask.ts")).confirm("Go ahead?")) throw new UserError("Nothing was done.");
}
