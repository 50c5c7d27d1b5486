// What is stored about a turn.
import type { SubagentEffort } from "../hosts/subagent_usage.ts";
import type { Config } from "../system/config.ts";
import { clip } from "../text/printable.ts";
import { asksToRemember, classify } from "../turns/classifier.ts";
import { typedCommand } from "../turns/directives.ts";
import { type Invocation, type ObservedRun, READER_VERSION } from "../turns/evidence.ts";
import { keyEvidence } from "../turns/key_evidence.ts";
import { type Marker, parseMarker } from "../turns/marker.ts";
import { isMachineWritten } from "../turns/prompt_text.ts";
import { signatureOf } from "../turns/signature.ts";
import { storable, storableTurn } from "../turns/storable.ts";
import type { Turn } from "../turns/turn.ts";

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
export interface Entry {
  invocation: Invocation;
  /** The pattern that it was told to join. */
  patternId?: number | undefined;
  /** The ids under which its follow-ups may have been stored as turns of their own. */
  followUps?: string[];
}

export interface TurnSource {
  transcript: string;
  config: Config;
  subagentUsage: (turn: Turn) => SubagentEffort;
  /** The turn's folder within its project. */
  folder?: string;
  /** Keep it, and make its pattern ready, however slight the turn was. */
  remember?: boolean;
}

/** What is stored about a turn that is not exempt, or undefined if the person said nothing in it and little was done. */
export function invocationOf(
  turn: Turn,
  { transcript, config, subagentUsage, folder, remember }: TurnSource,
): Invocation | undefined {
  const verdict = classify(turn, config).class;
  // The rest of an earlier turn's run is that workflow's work, and no routine of its own.
  const counts = (verdict === "COMPLEX_TASK" && (!turn.continued || Boolean(turn.started))) || remember;
  // An offer or a run is in the figures of its workflow, however little was done.
  const isSlight = !counts && verdict !== "META_RECORD" && !turn.offer && !turn.started;
  const hasSpoken = turn.remarks.length > 0 ||
    (verdict !== "ACK_SKIP" && turn.prompt && !isMachineWritten(turn.prompt));
  if (isSlight && !hasSpoken) return undefined;
  const marker = parseMarker(turn.marker ?? "") ?? {};
  const typed = typedCommand(turn.prompt);
  const delegated = subagentUsage(turn);
  const elapsed = Date.parse(turn.endedAt) - Date.parse(turn.timestamp) - (turn.pausedMs ?? 0);
  return storableTurn({
    id: turn.id,
    timestamp: new Date(Date.parse(turn.timestamp) || 0).toISOString(),
    transcript: clip(transcript, 1000),
    line: turn.line,
    reader: READER_VERSION,
    host: turn.host,
    ...(folder && { folder }),
    prompt: typed?.kind === "use" ? typed.task : turn.prompt,
    signature: signatureOf(turn.calls),
    ...keyEvidence(turn),
    effort: {
      toolCalls: turn.toolCalls + delegated.toolCalls,
      failures: turn.calls.filter(({ outcome }) => outcome === "failed").length,
      tokens: turn.tokens + delegated.tokens,
      durationMs: elapsed > 0 ? elapsed : 0,
      modelCalls: turn.modelCalls + delegated.modelCalls,
    },
    ...declaredFields({ ...marker, ...(turn.started && { matched: turn.started }), ...(!counts && { trivial: true }) }),
    ...(isSlight && { slight: true }),
    ...(turn.briefings && { briefings: turn.briefings }),
    ...(turn.offer && { offer: turn.offer }),
    ...(turn.automated && { automated: true }),
    ...(turn.headless && { headless: true }),
    ...((remember || asksToRemember(turn)) && { remembered: true }),
  });
}

/**
 * The invocation with what observing its turn found. A turn that followed a workflow is no longer ad hoc, unless the
 * user asked for it to be remembered.
 */
export function withObservation(
  invocation: Invocation,
  { rules = [], run }: { rules?: string[] | undefined; run?: ObservedRun | undefined },
): Invocation {
  const { offer, remembered } = invocation;
  if (!offer) return invocation;
  return {
    ...invocation,
    offer: { ...(rules.length > 0 && { rules }), ...offer },
    ...(run && !invocation.run && !invocation.matched && { run, ...(!remembered && { matched: offer.workflow }) }),
  };
}

/** Whether observing a turn again has found something else. */
export function isObservedAnew({ run, offer }: Invocation, stored: Invocation): boolean {
  return Boolean(offer?.rules && !stored.offer?.rules) ||
    (run !== undefined && summaryOf(run) !== summaryOf(stored.run));
}

function summaryOf(run: ObservedRun | undefined): string {
  return `${run?.steps.map(({ state }) => state)} ${run?.caught}`;
}

/** Whether a reading of a turn is newer or fuller than the one that is stored. */
export function supersedes(incoming: Invocation, stored: Invocation): boolean {
  const lead = (measure: (turn: Invocation) => number): number => measure(incoming) - measure(stored);
  const difference = lead(({ reader = 1 }) => reader) ||
    lead(({ effort }) => (effort?.toolCalls ?? 0) + (effort?.tokens ?? 0)) ||
    lead(({ calls, remarks = [], afterwards = [] }) =>
      calls.filter(({ outcome = "unknown" }) => outcome !== "unknown").length + remarks.length + afterwards.length
    );
  // Copies in two transcripts may follow different turns. Any fixed choice lets two memories agree.
  return difference === 0 ? (incoming.previous ?? "") > (stored.previous ?? "") : difference > 0;
}
