import { damageAt, DamageError, jsonFaultOffset } from "./damage.ts";
import { refuseNewer } from "./errors.ts";
import { makePrivateFolder, readTextIfExists, replaceFile } from "./files.ts";
import { asObject, parseJson } from "./json.ts";
import { join } from "./path.ts";
import { isoNow } from "./surroundings.ts";

const VERSION = 1;

/** The start of a period that nothing is known to precede. */
export const EARLIEST = "1970-01-01T00:00:00.000Z";

/** A stretch of time between two ISO timestamps. Without an end it is still going on. */
export interface Period {
  from: string;
  to?: string;
}

export function isPeriod(value: unknown): value is Period {
  const { from, to = from } = asObject(value);
  return [from, to].every((time) => typeof time === "string" && /^\d{4}-\d\d/.test(time) && Date.parse(time) >= 0);
}

export function isWithin(timestamp: string, periods: Period[]): boolean {
  return overlaps(timestamp, timestamp, periods);
}

/** Whether any moment from `start` to `end` lies in one of the periods. */
export function overlaps(start: string, end: string, periods: Period[]): boolean {
  return periods.some(({ from, to }) => (start >= from || end >= from) && (to === undefined || start <= to));
}

export function pausesPath(home: string): string {
  return join(home, "pauses.json");
}

/**
 * Every pause there has been. Past ones are kept so that no later hook or scan records what was said in them.
 * @throws {DamageError} unless the whole file can be read, since the part that cannot may be a pause.
 */
export function readPauses(home: string): Period[] {
  const text = readTextIfExists(pausesPath(home));
  if (text === undefined) return [];
  const stored = parseJson(text);
  const { version, pauses } = asObject(stored);
  refuseNewer(pausesPath(home), version, VERSION);
  if (Array.isArray(pauses) && pauses.every(isPeriod)) return pauses;
  const offset = stored === undefined ? jsonFaultOffset(text) : periodsIn(text).find((it) => !it.period)?.offset ?? 0;
  throw new DamageError(damageAt(pausesPath(home), text, offset, "mo pause --off"));
}

/** Each innermost pair of braces, with the period that it holds if it holds one. */
function periodsIn(text: string): { offset: number; period: Period | undefined }[] {
  return [...text.matchAll(/\{[^{}]*\}/g)].map(({ 0: source, index }) => {
    const value = parseJson(source);
    return { offset: index, period: isPeriod(value) ? value : undefined };
  });
}

/** The pauses before the damage, and then one that covers all that the rest of the file can have said. */
function salvage(text: string): Period[] {
  const whole: Period[] = [];
  const found = text.matchAll(/"from"\s*:\s*"([^"]*)"(?:\s*,\s*"to"\s*:\s*"([^"]*)")?/g);
  const firstFault = periodsIn(text).find(({ period }) => !period)?.offset ?? text.length;
  for (const { 1: from, 2: to, index } of found) {
    const period = { from, ...to && { to } };
    if (index > firstFault || !isPeriod(period)) break;
    if (!period.to) return [...whole, period];
    whole.push(period);
  }
  return [...whole, { from: whole.at(-1)?.to ?? EARLIEST }];
}

export function isPaused(pauses: Period[]): boolean {
  return pauses.some(({ to }) => to === undefined);
}

/** Begins or ends a pause. A damaged file counts as a pause and is mended: `mendedFrom` is then that pause's start. */
export function setPaused(home: string, paused: boolean): { changed: boolean; mendedFrom?: string | undefined } {
  let before: Period[];
  let mendedFrom: string | undefined;
  try {
    before = readPauses(home);
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    before = salvage(readTextIfExists(pausesPath(home)) ?? "");
    mendedFrom = before.at(-1)?.from;
  }
  const changed = isPaused(before) !== paused;
  if (!changed && !mendedFrom) return { changed };
  const now = isoNow();
  const pauses = paused
    ? [...before, ...changed ? [{ from: now }] : []]
    : before.map((it) => ({ ...it, to: it.to ?? now }));
  makePrivateFolder(home);
  replaceFile(pausesPath(home), `${JSON.stringify({ version: VERSION, pauses }, null, 2)}\n`);
  return { changed, mendedFrom };
}
