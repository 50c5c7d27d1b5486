import { type Invocation, NO_PATTERN, type Pattern, type ProjectMemory, recount } from "../../memory/mod.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { isObject } from "../../system/json.ts";
import { isWithin } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import type { Forgetting } from "../forget.ts";
import { withMemory } from "../proposal.ts";
import { supersedes } from "../invocation.ts";
import { Recorder } from "../recorder.ts";
import { parseLongYaml, type PortableMemory, type PortablePattern, sidesOf } from "./document.ts";
import { fromOriginal } from "./original.ts";
import { fromExport } from "./portable.ts";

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
  return sidesOf(text).map((side) => {
    const document = parseLongYaml(side, fileName) ?? {};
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

class Merger {
  readonly report: ImportReport = { patterns: 0, added: 0, decisions: 0 };
  readonly #recorder: Recorder;
  /** Patterns that one memory keeps apart stay apart, however alike they look here. */
  readonly #taken = new Set<number>();
  readonly #isDropped: (turn: Invocation) => boolean;

  /** `isDropped` tells the turns that one side of a conflict has and the other has forgotten. */
  constructor(recorder: Recorder, isDropped: (turn: Invocation) => boolean) {
    this.#recorder = recorder;
    this.#isDropped = isDropped;
  }

  async add({ patterns, uncounted }: PortableMemory): Promise<void> {
    this.#taken.clear();
    for (const pattern of patterns) await this.#addPattern(pattern);
    for (const turn of await this.#unforgotten(uncounted)) await this.#addTurn(turn, undefined);
  }

  async #unforgotten(turns: Invocation[]): Promise<Invocation[]> {
    const kept = [];
    for (const turn of turns) if (!this.#isDropped(turn) && !await this.#recorder.isForgotten(turn)) kept.push(turn);
    return kept;
  }

  /** The pattern here that already has one of these turns, else the one that they would join. */
  async #counterpart(turns: Invocation[]): Promise<Pattern | undefined> {
    for (const { id } of turns) {
      const pattern = (await this.#recorder.memory.turn(id))?.pattern;
      if (pattern) return pattern;
    }
    for (const turn of turns.slice(0, 3)) {
      const found = await this.#recorder.find(turn);
      if (found && (turn.declared || !this.#taken.has(found.id))) return found;
    }
    return undefined;
  }

  async #addPattern({ decisions, turns: all }: PortablePattern): Promise<void> {
    const turns = await this.#unforgotten(all);
    this.report.patterns++;
    if (turns.length === 0) return;
    const pattern = await this.#counterpart(turns) ?? this.#recorder.newPattern();
    this.#taken.add(pattern.id);
    const news = decisions.filter(({ at, outcome }) =>
      !pattern.decisions.some((own) => own.at === at && own.outcome === outcome)
    );
    pattern.decisions = [...pattern.decisions, ...news].sort((a, b) => a.at < b.at ? -1 : 1).slice(-40);
    this.report.decisions += news.length;
    if (pattern.total > 0 && news.some(({ outcome }) => outcome === "restored")) {
      recount(pattern, await this.#recorder.memory.invocations(pattern.id));
    }
    for (const turn of turns) await this.#addTurn(turn, pattern);
    if (pattern.total > 0 || pattern.decisions.length > 0) this.#recorder.store(pattern);
  }

  async #addTurn(turn: Invocation, pattern: Pattern | undefined): Promise<void> {
    const recorder = this.#recorder;
    const local = await recorder.memory.turn(turn.id);
    if (!local) {
      await (pattern ? recorder.file(turn, pattern) : recorder.memory.putInvocation(NO_PATTERN, turn));
      this.report.added++;
    } else if (turn.withdrawn) await recorder.withdraw(turn.id);
    else if (local.pattern?.id === pattern?.id && !local.invocation.withdrawn) {
      await recorder.replace(local, combine(local.invocation, turn));
    }
  }
}

/**
 * Merges turns and decisions into the project's memory, and erases nothing. Importing twice, or two files in either
 * order, counts nothing twice.
 */
export function importMemory(scope: Scope, sides: PortableMemory[]): Promise<ImportReport> {
  const { threshold } = readConfig(scope.home);
  const ids = new Set(sides.flatMap(({ forgottenTurns }) => forgottenTurns));
  const periods = sides.flatMap(({ forgottenPeriods }) => forgottenPeriods);
  return withMemory(scope, async (memory) => {
    const incoming = sides.flatMap((side) => [...side.patterns.flatMap(({ turns }) => turns), ...side.uncounted]);
    const recorder = await Recorder.open(memory, threshold, incoming);
    const merger = new Merger(recorder, ({ id, timestamp }) => ids.has(id) || isWithin(timestamp, periods));
    for (const side of sides) await merger.add(side);
    recorder.save();
    return merger.report;
  });
}
