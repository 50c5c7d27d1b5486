// Whether a call that breaks a check is refused, put to the user or let through. Only the user can let one through.

/** Kinds of deed, each with the size that the transcript had when it was first refused. */
type Deeds = Record<string, number>;

/** How one rule or strict workflow stands in a conversation, once it has refused a call. */
export interface Hold {
  /** What it has refused since the user last spoke, and what in the turn before, which they have now answered. */
  refused: Deeds;
  answered: Deeds;
  /** The very calls that it has refused since then. */
  calls: string[];
  /** The ids of the calls that the host was told to ask about. */
  asked: string[];
  /** Whether the user has let it be broken. That lasts for the turn. */
  isLifted: boolean;
}

/** What the transcript shows since a refusal. */
export interface Aftermath {
  /** The user has answered a question of the model's within the turn. */
  hasAnswer: boolean;
  /** What the user said when the host asked, if anything. */
  reply: "yes" | "no" | undefined;
  /** Before the user spoke, the model did the deed in a way that keeps the rule, so their words were about something else. */
  hasComplied: boolean;
  /** Their words may have been no yes: they hold a negation, or the model has gone on to other work. */
  isUnclear: boolean;
}

export interface Attempt {
  /** The same for any way to do the same thing, such as two spellings of a push. */
  deed: string;
  /** The same only for a repeat of the very call. */
  call: string;
  id: string;
  /** The size of the transcript now. */
  offset: number;
}

export type Ruling = "refuse" | "ask" | "lift" | "pass";

const UNUSED: Hold = { refused: {}, answered: {}, calls: [], asked: [], isLifted: false };
export const LIFTED: Hold = { ...UNUSED, isLifted: true };

/** Where in the transcript the aftermath begins, for that deed or else for any. Undefined if nothing stands refused. */
export function refusedAt({ refused, answered }: Hold, deed = ""): number | undefined {
  return answered[deed] ?? refused[deed] ?? Object.values(refused)[0];
}

export function rulingOn(
  { deed, call }: Attempt,
  hold: Hold | undefined,
  aftermath: Aftermath | undefined,
  canAsk: boolean,
): Ruling {
  if (hold?.isLifted) return "pass";
  if (!hold || !aftermath) return "refuse";
  if (aftermath.reply === "yes") return "lift";
  const hasSpoken = deed in hold.answered || (aftermath.hasAnswer && deed in hold.refused);
  const mayBeNo = aftermath.reply === "no" || aftermath.isUnclear;
  if (hasSpoken && !aftermath.hasComplied) return mayBeNo && canAsk ? "ask" : "lift";
  return canAsk && !hasSpoken && hold.calls.includes(call) ? "ask" : "refuse";
}

export function holdAfter(
  ruling: Ruling,
  { deed, call, id, offset }: Attempt,
  hold = UNUSED,
  aftermath?: Aftermath,
): Hold {
  if (ruling === "lift" || ruling === "pass") return LIFTED;
  const { [deed]: _, ...answered } = hold.answered;
  // Once the model has complied, a breach is a new one.
  const since = aftermath?.hasComplied && ruling === "refuse" ? undefined : hold.answered[deed] ?? hold.refused[deed];
  return {
    ...hold,
    answered,
    refused: { ...hold.refused, [deed]: since ?? offset },
    calls: [...new Set([...hold.calls, call])],
    asked: ruling === "ask" ? [...hold.asked, id] : hold.asked,
  };
}

/** The hold once the user has sent a prompt, if anything is left of it. */
export function holdAtPrompt({ refused, calls, asked }: Hold): Hold | undefined {
  return calls.length > 0 ? { ...UNUSED, answered: refused, asked } : undefined;
}
