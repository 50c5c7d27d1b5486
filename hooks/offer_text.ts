// The costly half of an offer, which the prompt hook loads only after a match.
import { PROFILES } from "../lib/hosts/profiles.ts";
import { fetchContext } from "../lib/run/offer/context.ts";
import { OFFER_SIZE, offerText } from "../lib/run/offer/offer.ts";
import { audienceOf } from "../lib/run/offer/steps.ts";
import { modelCommand } from "../lib/system/model_command.ts";
import type { Language } from "../lib/text/language.ts";
import type { IndexEntry } from "../lib/workflow/index/load.ts";
import { readEntry } from "../lib/workflow/library.ts";
import type { HookEvent } from "./event.ts";

/** Git's share of the hook's time, which with the work around it is under a second. */
const GIT_SHARE = 0.27;

export interface OfferRequest {
  task: string;
  language: Language;
  /** Whether the user named the workflow. */
  chosen: boolean;
  /** What else the model is told with this prompt, which takes from the offer's room. */
  beside?: string;
}

/** Undefined if the file has been replaced since it was indexed, so that the user has not been told what it is now. */
export async function textOfOffer(
  { scope, host: name, cwd, deadline }: HookEvent,
  indexed: IndexEntry,
  { chosen, task: request, beside = "" }: OfferRequest,
): Promise<string | undefined> {
  const entry = readEntry(scope, indexed);
  if (!entry?.trusted || entry.name !== indexed.name || entry.changed !== indexed.changed) return undefined;
  const [host, now] = [PROFILES[name], performance.now()];
  const until = now + (deadline - now) * GIT_SHARE;
  const fetched = await fetchContext(entry.changed ? [] : entry.workflow.context, { cwd, until });
  const room = OFFER_SIZE - host.sizeOfContext(beside);
  const mo = modelCommand(scope.home);
  return offerText(entry, { ...audienceOf(scope, host, cwd), mo, request, chosen, room, fetched });
}
