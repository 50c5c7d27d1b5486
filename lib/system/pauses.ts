import { makePrivateFolder, readTextIfExists, replaceFile } from "./files.ts";
import { asArray, asObject, asString, parseJson } from "./json.ts";
import { join } from "./path.ts";

/** A stretch of time between two ISO timestamps. Without an end it is still going on. */
export interface Period {
  from: string;
  to?: string;
}

export function isWithin(timestamp: string, periods: Period[]): boolean {
  return overlaps(timestamp, timestamp, periods);
}

/** Whether any moment from `start` to `end` lies in one of the periods. */
export function overlaps(start: string, end: string, periods: Period[]): boolean {
  return periods.some(({ from, to }) => (start >= from || end >= from) && (to === undefined || start <= to));
}

function pausesPath(home: string): string {
  return join(home, "pauses.json");
}

/** Every pause there has been. Past ones are kept so that no later hook or scan records what was said in them. */
export function readPauses(home: string): Period[] {
  return asArray(asObject(parseJson(readTextIfExists(pausesPath(home)) ?? "{}")).pauses).map(asObject)
    .map(({ from, to }) => ({ from: asString(from), ...(asString(to) && { to: asString(to) }) }));
}

export function isPaused(pauses: Period[]): boolean {
  return pauses.some(({ to }) => to === undefined);
}

/** Begins or ends a pause, and tells whether that changed anything. */
export function setPaused(home: string, paused: boolean): boolean {
  const before = readPauses(home);
  if (isPaused(before) === paused) return false;
  const now = new Date().toISOString();
  const pauses = paused ? [...before, { from: now }] : before.map(({ from, to = now }) => ({ from, to }));
  makePrivateFolder(home);
  replaceFile(pausesPath(home), `${JSON.stringify({ version: 1, pauses }, null, 2)}\n`);
  return true;
}
