import { UserError } from "../../system/errors.ts";
import { revealed } from "../../text/printable.ts";
import { confirm } from "../ask.ts";
import { warn } from "../output.ts";
import { canAsk, type Consent } from "../run_consent.ts";

/**
 * Shows `evidence` whole, since it is what a model will be told to do.
 * @throws {UserError} unless the user agrees to go ahead with a run in spite of the concern.
 */
export async function confirmRun(consent: Consent, concern: string, evidence: string): Promise<void> {
  if (consent.yes) return;
  warn(`${revealed(evidence.replaceAll("\r\n", "\n")).trimEnd()}\n`);
  if (!canAsk(consent)) {
    throw new UserError(concern, { remedy: "Read this and its folder, then add --yes to go ahead." });
  }
  warn(`${concern}.`);
  if (!await confirm("Go ahead?")) throw new UserError("Nothing was done.");
}
