import type { Usage } from "../hosts/subagent_usage.ts";
import type { Invocation } from "../memory/records.ts";
import type { Config } from "../system/config.ts";
import { clip, printable } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { asksToRemember, classify, exemption } from "../turns/classifier.ts";
import { typedCommand } from "../turns/directives.ts";
import { type Marker, parseMarker } from "../turns/marker.ts";
import { signatureOf } from "../turns/signature.ts";
import type { Call, Turn } from "../turns/turn.ts";

const MAX_PROMPT = 600;
const MAX_CALLS = 50;
/** A turn of up to this many calls keeps them all. */
const SHORT_TURN = 12;
const CALLS_PER_ACTION = 5;
/** Secrets are looked for this far past a text's limit, so that none is cut in half first. */
const OVERSHOOT = 400;

/** Text fit to be stored and shown: no secret, no control character, and no longer than `limit`. */
export function storable(text: string, limit: number): string {
  const clean = redact(printable(text.slice(0, limit + OVERSHOOT))).toWellFormed();
  if (text.length <= limit + OVERSHOOT) return clip(clean, limit);
  // Redaction shortens a text, which can bring into view a last word that was cut too short to be recognised.
  let end = clean.length;
  while (end > Math.max(0, clean.length - OVERSHOOT) && clean[end - 1] !== " " && clean.charCodeAt(end - 1) < 128) {
    end--;
  }
  return clip(`${clean.slice(0, end)}…`, limit);
}

function storableName(text: string): string {
  return /^[\w ().|:-]{1,30}$/.test(text) ? text : storable(text, 60).replace(/\s+/g, " ");
}

function storableCall({ action, batch, command, file, agent, failed }: Call): Call {
  return {
    action: storableName(action),
    batch,
    ...(command && { command: storable(command, 200) }),
    ...(file && { file: storable(file, 120) }),
    ...(agent && {
      agent: {
        type: storableName(agent.type),
        ...(agent.model && { model: storableName(agent.model) }),
        ...(agent.task && { task: storable(agent.task, 60) }),
      },
    }),
    ...(failed && { failed }),
  };
}

/** Of a long turn, each action's first and last call and a few different ones between: enough to draft from. */
function keyCalls(calls: Call[]): Call[] {
  const last = new Map(calls.map(({ action }, i) => [action, i]));
  const pick = (perAction: number): Call[] => {
    const kept = new Map<string, string[]>();
    return calls.filter(({ action, command, file, agent }, i) => {
      const [details, detail] = [kept.get(action) ?? [], command ?? file ?? (agent ? `${i}` : "")];
      const isNew = details.length < perAction && !details.includes(detail);
      if (isNew) kept.set(action, [...details, detail]);
      return isNew || last.get(action) === i;
    });
  };
  const picked = pick(CALLS_PER_ACTION);
  return picked.length <= MAX_CALLS ? picked : pick(1).slice(0, MAX_CALLS);
}

export function storableCalls(calls: Call[]): Call[] {
  return (calls.length > SHORT_TURN ? keyCalls(calls) : calls).map(storableCall);
}

/** The fields of an invocation that a marker or `mo record` gives. */
export function declaredFields({ signature, family, intent, matched, trivial }: Marker): Partial<Invocation> {
  return {
    ...(signature && { signature: storable(signature, 600), declared: true }),
    ...(family && { family: storable(family, 80) }),
    ...(intent && { intent: storable(intent, 300) }),
    ...(matched && { matched: storable(matched, 80) }),
    ...(trivial && { trivial }),
  };
}

/** An invocation on its way into memory. */
export interface Arrival {
  invocation: Invocation;
  /** The pattern that it was told to join. */
  patternId?: number | undefined;
}

export interface TurnSource {
  transcript: string;
  config: Config;
  subagentUsage: (turn: Turn) => Usage;
  /** Keep it, and make its pattern ready, however slight the turn was. */
  remember?: boolean;
}

/** What is stored about a turn, or undefined if nothing is. */
export function arrivalOf(
  turn: Turn,
  { transcript, config, subagentUsage, remember }: TurnSource,
): Arrival | undefined {
  if (exemption(turn, config)) return undefined;
  const verdict = classify(turn, config).class;
  // The rest of an earlier turn's run is that workflow's work, and no routine of its own.
  const counts = (verdict === "COMPLEX_TASK" && (!turn.continued || Boolean(turn.started))) || remember;
  // An offer or a run is kept even from a slight turn, for the figures of its workflow.
  if (!counts && verdict !== "META_RECORD" && !turn.offer && !turn.started) return undefined;
  const marker = parseMarker(turn.marker ?? "") ?? {};
  const typed = typedCommand(turn.prompt);
  const delegated = subagentUsage(turn);
  const elapsed = Date.parse(turn.endedAt) - Date.parse(turn.timestamp) - (turn.pausedMs ?? 0);
  const invocation: Invocation = {
    id: turn.id,
    timestamp: new Date(Date.parse(turn.timestamp) || 0).toISOString(),
    transcript: clip(transcript, 1000),
    line: turn.line,
    prompt: storable(typed?.kind === "use" ? typed.task : turn.prompt, MAX_PROMPT),
    signature: storable(signatureOf(turn.calls), 600),
    calls: storableCalls(turn.calls),
    effort: {
      toolCalls: turn.toolCalls + delegated.toolCalls,
      failures: turn.failures,
      tokens: turn.tokens + delegated.tokens,
      durationMs: elapsed > 0 ? elapsed : 0,
    },
    ...declaredFields({ ...marker, ...(turn.started && { matched: turn.started }), ...(!counts && { trivial: true }) }),
    ...(turn.offer && { offer: { ...turn.offer, workflow: storable(turn.offer.workflow, 80) } }),
    ...(turn.automated && { automated: true }),
    ...((remember || asksToRemember(turn)) && { remembered: true }),
  };
  return { invocation, patternId: marker.pattern };
}
