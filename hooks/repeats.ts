// Points the model to words that may be a lasting wish. Whether they are is for the model to say.
import type { Policy } from "../lib/projects/policy.ts";
import { clausesIn, KnownClauses } from "../lib/rules/repeats.ts";
import type { SavedRule } from "../lib/rules/rule.ts";
import { saysRule } from "../lib/rules/sameness.ts";
import { ignoreWordIn } from "../lib/system/config.ts";
import { describeError } from "../lib/system/errors.ts";
import { byteLength } from "../lib/text/bytes.ts";
import { defused, oneLine } from "../lib/text/printable.ts";
import { isStandingOrder } from "../lib/turns/directives.ts";
import type { HookEvent } from "./event.ts";

const MAX_QUOTED = 8;

const ASK = "For each lasting instruction there on how you should work, end your reply with the line " +
  "`mo remember: SENTENCE`, so that they need not type it again. The task itself is none, nor is its subject or a wish " +
  "for this occasion. If there is none, say nothing of this.";

/** The note for a prompt that the person typed, if it calls for one and that fits in `room` bytes. */
export function noteOnWishes(
  event: HookEvent,
  { config }: Policy,
  { prompt, rules, room }: { prompt: string; rules: SavedRule[]; room: number },
): string | undefined {
  if (ignoreWordIn([prompt], config) !== undefined) return undefined;
  const [clauses, conversation] = [clausesIn(prompt), event.transcript || event.sessionId];
  try {
    const known = new KnownClauses(event.scope.home, event.scope.project.id);
    const repeats = known.repeatsAmong(clauses, conversation)
      .filter((clause) => !rules.some(({ text }) => saysRule(text, clause.text))).slice(-MAX_QUOTED);
    const quoted = repeats.map(({ text }) => `"${defused(oneLine(text, 160))}"`).join(", ");
    const note = repeats.length > 0
      ? `mo: the user has typed this in another conversation too: ${quoted}. ${ASK}`
      : isStandingOrder(prompt) && !rules.some(({ text }) => saysRule(prompt, text))
      ? `mo: some of this prompt sounds meant for the future. ${ASK}`
      : "";
    const fits = byteLength(note) <= room;
    known.add(clauses, conversation, fits ? repeats : []);
    return fits ? note : undefined;
  } catch (error) {
    // What cannot be marked as asked would be asked at every prompt.
    return void event.debug(`no clause is noted: ${describeError(error)}`);
  }
}
