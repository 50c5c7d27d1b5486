// Tags in the text that mo sends to a model. They land in the host's transcript, where the hook and `scan` both find
// them with no state of their own.
import { byteLength } from "../text/bytes.ts";

/** The first line of every prompt that mo gives to a host it launches. Such a conversation holds no turns. */
export const CHILD_TAG = "<mo-task/>";

export const BRIEFING_TAG = "mo-rules";

/** What marks a refusal as one by a check of mo's. */
export const REFUSAL_TAG = "mo refused this call";

/** A workflow that the prompt hook put before the model, or that the model read of its own accord. */
export interface Offer {
  workflow: string;
  /** Whether it is the user's or the project's, and not a starter. */
  own: boolean;
}

/** An offer as a transcript shows it. */
export interface FoundOffer extends Offer {
  /** All that the model was given for it. This is never stored. */
  text: string;
  /** The length of that in bytes. */
  size: number;
  /** How many of the turn's calls came before it. */
  after?: number;
  /** Set if the model read it, having found it in the briefing. */
  wasRead?: true;
}

/** The one offer that a turn is held to: its first, unless another workflow of the user's own came later. */
export function offerInForce(earlier: FoundOffer | undefined, later: FoundOffer): FoundOffer {
  return !earlier || (later.own && later.workflow !== earlier.workflow) ? later : earlier;
}

export function offerTag({ workflow, own }: Offer): string {
  return `<mo workflow="${workflow}" source="${own ? "own" : "starter"}">`;
}

export function findOffer(context: string): FoundOffer | undefined {
  const [text, workflow, source] = /<mo workflow="([^"\n]{1,200})" source="(\w+)">(?:[^]*<\/mo>)?/.exec(context) ?? [];
  if (!text || !workflow) return undefined;
  return { workflow, own: source === "own", text, size: byteLength(text) };
}
