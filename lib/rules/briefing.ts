// What a model is told of the rules: all of them at first, and from then on only what has changed.
import { byteLength } from "../text/bytes.ts";
import { defused } from "../text/printable.ts";
import type { RuleScope, SavedRule } from "./rule.ts";

export const MAX_BRIEFING_BYTES = 6000;

export const BRIEFING_TAG = "mo-rules";

/** What a conversation holds already. */
export interface Briefed {
  /** The text of each rule, by its id. */
  rules: Record<string, string>;
  /** Whether it has been asked to point out lasting wishes. */
  isAsked: boolean;
}

export const UNBRIEFED: Briefed = { rules: {}, isAsked: false };

const OPENING =
  "The user's standing rules. Keep each wherever it applies, without remarking on it. What the user asks " +
  "for now wins over a rule. If two clash, this project's beats the team's, which beats a general one, and then the " +
  "later one wins.";

const HEADINGS: Record<RuleScope, string> = { user: "General:", shared: "The team's:", project: "This project's:" };

const WITHDRAWN = "No longer a rule:";

export const RULE_REQUEST =
  "If the user plainly says how they want you to work from now on, beyond the task at hand, " +
  "and it is no rule yet, end your reply with the line `mo remember: SENTENCE`, one for each such wish.";

const REQUEST_DETAIL =
  "SENTENCE is a short order in their language, which holds its own condition and goes no further " +
  "than they did. They are then asked whether to keep it, so do not save it yourself or call it saved. " +
  "Write no such line for a wish about this one task, or for anything that the user did not say.";

/** Where mo's own question would not be shown. */
const ANSWER_HINT = 'Below it, tell them in a few words to type "mo yes" to keep it.';

export interface BriefingOptions {
  /** Set to ask the model for the user's lasting wishes. */
  request?: { hidesNotices: boolean } | undefined;
  /** The bytes that there is room for just now. What is left over goes in a later one. */
  room?: number;
}

export const ruleLine = ({ text }: Pick<SavedRule, "text">): string => `- ${defused(text)}`;

/** All that a briefing holds besides its rules. */
const FRAME_BYTES = 2 * BRIEFING_TAG.length + 20 +
  [OPENING, ...Object.values(HEADINGS), RULE_REQUEST, REQUEST_DETAIL, ANSWER_HINT].join("\n").length;

/** The rules that a briefing has room for, in their order. The strongest get it first. */
function rulesThatFit(rules: SavedRule[]): SavedRule[] {
  let room = MAX_BRIEFING_BYTES - FRAME_BYTES;
  if (rules.reduce((most, { text }) => most + 3 * text.length + 3, 0) <= room) return rules;
  return rules.toReversed().filter((rule) => {
    const size = byteLength(ruleLine(rule)) + 1;
    return size <= room && (room -= size) >= 0;
  }).reverse();
}

export function rulesLeftOut(rules: SavedRule[]): SavedRule[] {
  const fitting = rulesThatFit(rules);
  return rules.filter((rule) => !fitting.includes(rule));
}

function render(added: SavedRule[], withdrawn: string[], request: BriefingOptions["request"]): string {
  const lines = [
    added.length > 0 && OPENING,
    ...added.flatMap((rule, at) => [rule.scope !== added[at - 1]?.scope && HEADINGS[rule.scope], ruleLine(rule)]),
    ...withdrawn.map((text) => `${WITHDRAWN} ${defused(text)}`),
    request && [RULE_REQUEST, REQUEST_DETAIL, ...request.hidesNotices ? [ANSWER_HINT] : []].join(" "),
  ].filter(Boolean);
  return lines.length > 0 ? `<${BRIEFING_TAG}>\n${lines.join("\n")}\n</${BRIEFING_TAG}>` : "";
}

/** What a conversation has not had, which may be nothing, and what it holds once it has that. */
export function briefingFor(
  rules: SavedRule[],
  had: Briefed,
  { request: wanted, room = Infinity }: BriefingOptions = {},
): { text: string; briefed: Briefed } {
  const added = rulesThatFit(rules).filter(({ id }) => !(id in had.rules));
  const withdrawn = Object.entries(had.rules).filter(([id]) => !rules.some((rule) => rule.id === id));
  let request = had.isAsked ? undefined : wanted;
  for (;;) {
    const text = render(added, withdrawn.map(([, text]) => text), request);
    if (!text) return { text, briefed: had };
    if (byteLength(text) <= Math.min(room, MAX_BRIEFING_BYTES)) {
      const held = { ...had.rules, ...Object.fromEntries(added.map(({ id, text }) => [id, text])) };
      for (const [id] of withdrawn) delete held[id];
      return { text, briefed: { rules: held, isAsked: had.isAsked || request !== undefined } };
    }
    if (request) request = undefined;
    else if (!added.pop()) withdrawn.pop();
  }
}
