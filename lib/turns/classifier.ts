import { type Config, ignoreWordIn } from "../system/config.ts";
import { withoutPastes } from "../text/own_words.ts";
import { changesSomething, isLooking } from "./action_kinds.ts";
import { exemptsTurn, isAcknowledgement, isStandingOrder, onlyForbids } from "./directives.ts";
import { parseMarker } from "./marker.ts";
import { actionsOf, didAnything } from "./tool_call.ts";
import { allSaid, type Turn } from "./turn.ts";

export type TurnClass = "TRIVIAL_SKIP" | "ACK_SKIP" | "SIMPLE_TASK" | "META_RECORD" | "COMPLEX_TASK";

export interface Classification {
  class: TurnClass;
  reason: string;
}

const ABOUT_MO =
  /meta[- ]orchestrator|\bcrystalli[sz]\w* (?:\w+ ){0,2}(?:pattern|workflow)|(?:^|[\s`])mo (?:scan|patterns|routines|propose|review|doctor|stats|install|uninstall|memory|config|report|trust)\b|workflow 库|结晶(?:成|提示)/i;
const MARKDOWN = /^(?:#{1,6} |```)/m;

function isAboutMo(prompt: string): boolean {
  const start = withoutPastes(prompt).slice(0, 500).toLowerCase();
  return ["orchestrator", "crystalli", "mo ", "workflow 库", "结晶"].some((hint) => start.includes(hint)) &&
    ABOUT_MO.test(start);
}

/** Why nothing at all may be stored about the turn, if that is so. */
export function exemption(turn: Turn, config: Config): string | undefined {
  if (turn.muted) return "the user exempted this conversation";
  // A bare "skip" in mid-turn is meant for the model.
  const isFlagged = turn.remarks.some(({ text }) => text.includes("--no") && exemptsTurn(text));
  if (exemptsTurn(turn.prompt) || isFlagged) return "the user exempted this turn";
  const ignored = ignoreWordIn(allSaid(turn), config);
  return ignored && `the prompt holds the ignore word "${ignored}"`;
}

/** Whether the person said "from now on" or the like of some work. If the model made a rule of that, it meant no routine. */
export function asksToRemember(turn: Turn): boolean {
  return didAnything(turn) && !turn.proposedRule &&
    allSaid(turn).map(withoutPastes).some((text) => isStandingOrder(text));
}

function whyComplex(turn: Turn, config: Config): string | undefined {
  const [{ reply }, done] = [turn, actionsOf(turn)];
  const actions = new Set(done);
  if (asksToRemember(turn)) return "the user asked for it to be remembered";
  if (actions.size >= config.complex_actions) return `${actions.size} different actions`;
  const change = [...actions].find(changesSomething);
  if (change) return `it changed something (${change})`;
  if (done.length > 1 && ![...actions].every(isLooking)) return "several calls that did more than look";
  if (reply.length >= config.complex_chars) return "a long reply";
  return MARKDOWN.test(reply) ? "a reply with headings or code" : undefined;
}

/** Which of the five classes a turn falls in. Only `COMPLEX_TASK` counts towards a pattern. */
export function classify(turn: Turn, config: Config): Classification {
  const exempt = exemption(turn, config);
  if (exempt) return { class: "TRIVIAL_SKIP", reason: exempt };
  const marker = parseMarker(turn.marker ?? "");
  if (marker?.trivial) return { class: "META_RECORD", reason: "its marker says --trivial" };
  if (marker) return { class: "COMPLEX_TASK", reason: "it has a marker" };
  const isIdle = !didAnything(turn);
  if (isIdle && isAcknowledgement(turn.prompt, config.ack_words)) {
    return { class: "ACK_SKIP", reason: "only an acknowledgement" };
  }
  if (isAboutMo(turn.prompt)) return { class: "META_RECORD", reason: "talk about mo itself" };
  // Whatever was put right in answer, nobody will ask for that again.
  if (!isIdle && onlyForbids(turn.prompt) && turn.remarks.length === 0 && !asksToRemember(turn)) {
    return { class: "SIMPLE_TASK", reason: "it only says what not to do" };
  }
  const complex = whyComplex(turn, config);
  if (complex) return { class: "COMPLEX_TASK", reason: complex };
  if (isIdle && turn.reply.length < config.trivial_chars) {
    return { class: "TRIVIAL_SKIP", reason: "a short reply and no tool call" };
  }
  return { class: "SIMPLE_TASK", reason: "little work, and nothing changed" };
}
