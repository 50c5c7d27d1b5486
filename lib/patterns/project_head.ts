import type { ProjectMemory } from "../memory/project_memory.ts";
import type { ProjectRecord } from "../memory/records.ts";
import { isWithin, type Period } from "../system/pauses.ts";

const MAX_DUE = 50;

/** The one row about a project as a whole. It is written back only if it has changed. */
export class ProjectHead {
  readonly #record: ProjectRecord;
  #isChanged = false;

  constructor(record: ProjectRecord) {
    this.#record = record;
  }

  takePatternId(): number {
    this.#isChanged = true;
    return this.#record.nextPattern++;
  }

  /** Every turn that enters memory must be noted here: the Stop hook takes any later one to be new. */
  noteTurn(timestamp: string): void {
    if (timestamp <= (this.#record.latest ?? "")) return;
    this.#record.latest = timestamp;
    this.#isChanged = true;
  }

  isForgotten(timestamp: string): boolean {
    return isWithin(timestamp, this.#record.forgotten);
  }

  /** Keeps turns in these periods from being recorded, and tells whether any of the periods is new. */
  addForgotten(periods: Period[]): boolean {
    const known = this.#record.forgotten;
    const news = periods.filter(({ from, to }) => !known.some((period) => period.from === from && period.to === to));
    known.push(...news);
    this.#isChanged ||= news.length > 0;
    return news.length > 0;
  }

  /** The patterns that may be worth announcing, most recently changed last. */
  get due(): readonly number[] {
    return this.#record.due;
  }

  addDue(id: number): void {
    this.#record.due = [...this.#record.due.filter((other) => other !== id), id].slice(-MAX_DUE);
    this.#isChanged = true;
  }

  /** Keeps a pattern from being announced until it next changes. */
  dropDue(id: number): void {
    if (!this.#record.due.includes(id)) return;
    this.#record.due = this.#record.due.filter((other) => other !== id);
    this.#isChanged = true;
  }

  save(memory: ProjectMemory): void {
    if (this.#isChanged) memory.setHead(this.#record);
  }
}
