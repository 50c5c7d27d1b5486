import { extentOf } from "../../memory/project_memory.ts";
import { type Invocation, NO_PATTERN, type Pattern } from "../../memory/records.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { isObject } from "../../system/json.ts";
import type { Scope } from "../../system/project.ts";
import { parseYaml } from "../../text/yaml.ts";
import { eraseCopies, forgetPeriods, forgetTurns } from "../forget.ts";
import { withMemory } from "../proposal.ts";
import { Recorder } from "../recorder.ts";
import { recount } from "../status.ts";
import { fromOriginal } from "./original.ts";
import { DocumentReader, fromDocument, type PortableMemory, type PortablePattern } from "./portable.ts";

export interface ImportReport {
  /** Patterns in the file. */
  patterns: number;
  /** Turns and decisions that were not here before. */
  added: number;
  decisions: number;
}

/** The two sides of a git conflict, which merge like any two exports; else just the text. */
function sidesOf(text: string): string[] {
  if (!/^<{7} /m.test(text)) return [text];
  const sides = { "<": [] as string[], "=": [] as string[] };
  let mark = ">";
  for (const line of text.split("\n")) {
    if (/^(?:<{7}|\|{7}|={7}|>{7})(?:\s|$)/.test(line)) mark = line.charAt(0);
    else for (const side of ["<", "="] as const) if (mark === side || mark === ">") sides[side].push(line);
  }
  return Object.values(sides).map((lines) => lines.join("\n"));
}

/** Reads an export, or the original tool's memory. @throws {UserError} if it is neither, or malformed. */
export function checkImport(text: string, fileName: string): PortableMemory[] {
  return sidesOf(text).map((side) => {
    const document = parseYaml(side, fileName) ?? {};
    const reader = new DocumentReader(fileName);
    if (isObject(document) && "mo_memory" in document) return fromDocument(document, reader);
    const isOriginal = isObject(document) &&
      Object.keys(document).every((key) => /^(?:next_id|(?:archived_)?patterns|invocations)$/.test(key));
    if (isOriginal) return fromOriginal(document, reader);
    throw new UserError(`Cannot import "${fileName}": it is not a memory file`, {
      remedy: "Name a file written by `mo memory export`, or the original tool's pattern-memory.yaml.",
    });
  });
}

/** One turn from two copies of it: the fuller one, with the later decision. */
function combine(local: Invocation, foreign: Invocation): Invocation {
  const drained = [local.drained ?? "", foreign.drained ?? ""].sort()[1];
  const fuller = extentOf(foreign) > extentOf(local) && { ...foreign, timestamp: local.timestamp };
  return { ...local, ...fuller, ...(drained && { drained }), ...(foreign.remembered && { remembered: true }) };
}

class Merger {
  readonly report: ImportReport = { patterns: 0, added: 0, decisions: 0 };
  readonly #recorder: Recorder;
  /** Patterns that the file keeps apart stay apart, however alike they look here. */
  readonly #taken = new Set<number>();

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  /** The pattern here that already has one of these turns, else the one that they would join. */
  async #counterpart(turns: Invocation[]): Promise<Pattern | undefined> {
    const { memory } = this.#recorder;
    for (const { id } of turns) {
      const filing = await memory.filing(id);
      if (filing && "pattern" in filing && filing.pattern !== NO_PATTERN) return memory.pattern(filing.pattern);
    }
    for (const turn of turns.slice(0, 3)) {
      const found = await this.#recorder.find(turn);
      if (found && (turn.declared || !this.#taken.has(found.id))) return found;
    }
    return undefined;
  }

  async addPattern({ decisions, turns: all }: PortablePattern): Promise<void> {
    const { memory } = this.#recorder;
    const turns: Invocation[] = [];
    for (const turn of all) if (!await this.#recorder.isForgotten(turn)) turns.push(turn);
    this.report.patterns++;
    if (turns.length === 0) return;
    const pattern = await this.#counterpart(turns) ?? this.#recorder.newPattern();
    this.#taken.add(pattern.id);
    const news = decisions.filter(({ at, outcome }) =>
      !pattern.decisions.some((own) => own.at === at && own.outcome === outcome)
    );
    pattern.decisions = [...pattern.decisions, ...news].sort((a, b) => a.at < b.at ? -1 : 1).slice(-40);
    this.report.decisions += news.length;
    for (const turn of turns) {
      const [filing, local] = [await memory.filing(turn.id), await memory.invocation(turn.id)];
      if (!local) {
        await this.#recorder.file(turn, pattern);
        this.report.added++;
      } else if (filing && "pattern" in filing && filing.pattern === pattern.id) {
        memory.putInvocation(pattern.id, combine(local, turn));
      }
    }
    recount(pattern, await memory.invocations(pattern.id));
    this.#recorder.store(pattern);
  }

  async addUncounted(turn: Invocation): Promise<void> {
    if (await this.#recorder.memory.filing(turn.id) || await this.#recorder.isForgotten(turn)) return;
    this.#recorder.memory.putInvocation(NO_PATTERN, turn);
    this.report.added++;
  }
}

/** Merges a file into the project's memory. Importing twice, or two files in either order, counts nothing twice. */
export async function importMemory(scope: Scope, text: string, fileName: string): Promise<ImportReport> {
  const sides = checkImport(text, fileName);
  const { threshold } = readConfig(scope.home);
  const { report, erased } = await withMemory(scope, async (memory) => {
    const incoming = sides.flatMap((side) => [...side.patterns.flatMap(({ turns }) => turns), ...side.uncounted]);
    const recorder = await Recorder.open(memory, threshold, incoming);
    for (const { timestamp } of incoming) recorder.head.noteTurn(timestamp);
    const merger = new Merger(recorder);
    let erased = 0;
    for (const side of sides) {
      erased += await forgetTurns(recorder, side.forgottenTurns) + await forgetPeriods(recorder, side.forgottenPeriods);
      for (const pattern of side.patterns) await merger.addPattern(pattern);
      for (const turn of side.uncounted) await merger.addUncounted(turn);
    }
    recorder.save();
    return { report: merger.report, erased };
  });
  if (erased > 0) await eraseCopies(scope.home);
  return report;
}
