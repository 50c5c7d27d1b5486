import {
  type Invocation,
  NO_PATTERN,
  type Pattern,
  type ProjectMemory,
  recount,
  withMemory,
} from "../../memory/mod.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { isObject } from "../../system/json.ts";
import { isWithin } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import type { Forgetting } from "../forget.ts";
import { supersedes } from "../invocation.ts";
import { Recorder } from "../recorder.ts";
import { documentsIn, type PortableMemory, type PortablePattern } from "./document.ts";
import { fromOriginal } from "./original.ts";
import { fromExport } from "./portable.ts";

/** Turns are stored this many at a time, which bounds the memory used and frees the lock for hooks in between. */
const BATCH_TURNS = 250;

export interface ImportReport {
  /** Patterns in the file. */
  patterns: number;
  /** Turns and decisions that were not here before. */
  added: number;
  decisions: number;
}

/**
 * Reads an export, or the original tool's memory: one memory, or two if it has git's conflict markers.
 * @throws {UserError} if it is neither, or malformed.
 */
export function readImport(text: string, fileName: string): PortableMemory[] {
  return Array.from(documentsIn(text, fileName), (parsed) => {
    const document = parsed ?? {};
    if (isObject(document) && "mo_memory" in document) return fromExport(document, fileName);
    const isOriginal = isObject(document) &&
      Object.keys(document).every((key) => /^(?:next_id|(?:archived_)?patterns|invocations)$/.test(key));
    if (isOriginal) return fromOriginal(document, fileName);
    throw new UserError(`Cannot import "${fileName}": it is not a memory file`, {
      remedy: "Name a file written by `mo memory export`, or the original tool's pattern-memory.yaml.",
    });
  });
}

/** What the file has forgotten and this project has not, if anything. */
export async function newForgetting(memory: ProjectMemory, sides: PortableMemory[]): Promise<Forgetting | undefined> {
  const { forgotten } = await memory.head();
  const periods = [...forgotten];
  for (const period of sides.flatMap(({ forgottenPeriods }) => forgottenPeriods)) {
    if (!periods.some(({ from, to }) => from === period.from && to === period.to)) periods.push(period);
  }
  const locations = await memory.locations();
  const turnIds = sides.flatMap(({ forgottenTurns }) => forgottenTurns)
    .filter((id) => !("forgotten" in (locations.get(id) ?? {})));
  const news = periods.slice(forgotten.length);
  return news.length + turnIds.length > 0 ? { periods: news, turnIds } : undefined;
}

function turnsOf(sides: PortableMemory[]): Invocation[] {
  return sides.flatMap((side) => [...side.patterns.flatMap(({ turns }) => turns), ...side.uncounted]);
}

/** Tells the turns that one side of a conflict has and the other has forgotten. */
function forgottenBy(sides: PortableMemory[]): (turn: Invocation) => boolean {
  const ids = new Set(sides.flatMap(({ forgottenTurns }) => forgottenTurns));
  const periods = sides.flatMap(({ forgottenPeriods }) => forgottenPeriods);
  return ({ id, timestamp }) => ids.has(id) || isWithin(timestamp, periods);
}

/** How many turns an import of the file would add. */
export async function countUnknown(memory: ProjectMemory, sides: PortableMemory[]): Promise<number> {
  const [{ forgotten }, locations, isDropped] = [await memory.head(), await memory.locations(), forgottenBy(sides)];
  const unknown = turnsOf(sides).filter((turn) =>
    !locations.has(turn.id) && !isWithin(turn.timestamp, forgotten) && !isDropped(turn)
  );
  return new Set(unknown.map(({ id }) => id)).size;
}

/** One turn from two copies of it: the fuller one, with the later decision. */
function combine(local: Invocation, foreign: Invocation): Invocation {
  const { timestamp, transcript, line } = local;
  const drained = [local.drained ?? "", foreign.drained ?? ""].sort()[1];
  return {
    ...supersedes(foreign, local) ? { ...foreign, timestamp, ...(transcript && line && { transcript, line }) } : local,
    ...(drained && { drained }),
    ...((local.remembered || foreign.remembered) && { remembered: true }),
  };
}

/** Some of the turns of one pattern in the file, or of those that count towards none. */
interface Part {
  source: PortablePattern | undefined;
  turns: Invocation[];
}

function* batchesOf({ patterns, uncounted }: PortableMemory): Generator<Part[]> {
  let [batch, room]: [Part[], number] = [[], BATCH_TURNS];
  for (const source of [...patterns, undefined]) {
    const all = source?.turns ?? uncounted;
    for (let at = 0; at < all.length;) {
      const turns = all.slice(at, at += room);
      batch.push({ source, turns });
      if ((room -= turns.length) > 0) continue;
      yield batch;
      [batch, room] = [[], BATCH_TURNS];
    }
  }
  yield batch;
}

/** Merges one memory into a project, part by part. */
class Merger {
  readonly #report: ImportReport;
  /** The pattern here that each of the file's has joined. */
  readonly #targets = new Map<PortablePattern, number>();
  /** Patterns that the file keeps apart stay apart, however alike they look here. */
  readonly #taken = new Set<number>();

  constructor(report: ImportReport) {
    this.#report = report;
  }

  async add(recorder: Recorder, { source, turns: all }: Part): Promise<void> {
    const turns = [];
    for (const turn of all) if (!await recorder.isForgotten(turn)) turns.push(turn);
    if (turns.length === 0) return;
    const pattern = source && await this.#target(recorder, source, turns);
    for (const turn of turns) await this.#addTurn(recorder, turn, pattern);
    if (pattern && pattern.total + pattern.decisions.length > 0) recorder.store(pattern);
  }

  /** The pattern here that already has one of these turns, else the one that they would join. */
  async #counterpart(recorder: Recorder, turns: Invocation[]): Promise<Pattern | undefined> {
    for (const { id } of turns) {
      const pattern = (await recorder.memory.turn(id))?.pattern;
      if (pattern) return pattern;
    }
    for (const turn of turns.slice(0, 3)) {
      const found = await recorder.find(turn);
      if (found && (turn.declared || !this.#taken.has(found.id))) return found;
    }
    return undefined;
  }

  /** The pattern that these turns go to, with the file's decisions added to its own. */
  async #target(recorder: Recorder, source: PortablePattern, turns: Invocation[]): Promise<Pattern> {
    const pattern = await recorder.memory.pattern(this.#targets.get(source) ?? NO_PATTERN) ??
      await this.#counterpart(recorder, turns) ?? recorder.newPattern();
    this.#targets.set(source, pattern.id);
    this.#taken.add(pattern.id);
    const news = source.decisions.filter(({ at, outcome }) =>
      !pattern.decisions.some((own) => own.at === at && own.outcome === outcome)
    );
    pattern.decisions = [...pattern.decisions, ...news].sort((a, b) => a.at < b.at ? -1 : 1).slice(-40);
    this.#report.decisions += news.length;
    if (pattern.total > 0 && news.some(({ outcome }) => outcome === "restored")) {
      recount(pattern, await recorder.memory.invocations(pattern.id));
    }
    return pattern;
  }

  async #addTurn(recorder: Recorder, turn: Invocation, pattern: Pattern | undefined): Promise<void> {
    const local = await recorder.memory.turn(turn.id);
    if (!local) {
      await (pattern ? recorder.file(turn, pattern) : recorder.memory.putInvocation(NO_PATTERN, turn));
      this.#report.added++;
    } else if (turn.withdrawn) await recorder.withdraw(turn.id);
    else if (local.pattern?.id === pattern?.id && !local.invocation.withdrawn) {
      await recorder.replace(local, combine(local.invocation, turn));
    }
  }
}

/**
 * Merges turns and decisions into the project's memory, and erases nothing. Importing twice, or two files in either
 * order, counts nothing twice, so an import that was cut off is finished by running it again. The next process to open
 * the store makes the backup, which here would add a third to the memory used.
 */
export async function importMemory(scope: Scope, sides: PortableMemory[]): Promise<ImportReport> {
  const { threshold } = readConfig(scope.home);
  const report = { patterns: sides.flatMap(({ patterns }) => patterns).length, added: 0, decisions: 0 };
  const isDropped = forgottenBy(sides);
  for (const side of sides) {
    const merger = new Merger(report);
    for (const batch of batchesOf(side)) {
      await withMemory(scope, async (memory) => {
        const recorder = await Recorder.open(memory, threshold, batch.flatMap(({ turns }) => turns));
        for (const { source, turns } of batch) {
          await merger.add(recorder, { source, turns: turns.filter((turn) => !isDropped(turn)) });
        }
        recorder.save();
      }, { deferBackup: true });
    }
  }
  return report;
}
