import { START } from "../hosts/transcript.ts";
import { startTime, type TranscriptFile } from "../hosts/transcript_files.ts";
import { allCursors, cursorKey, makeCursor, resumePoint } from "../memory/cursors.ts";
import { ProjectMemory } from "../memory/project_memory.ts";
import type { Cursor } from "../memory/records.ts";
import { tidyStore, transact } from "../memory/store.ts";
import { describeError, UserError } from "../system/errors.ts";
import { findProject, type Project } from "../system/project.ts";
import { Intake, isIgnored, type Policy } from "./intake.ts";
import type { Arrival } from "./invocation.ts";
import { Recorder } from "./recorder.ts";

/** Turns are stored this many at a time. Between batches the lock is free, so hooks are not held up. */
const BATCH = 250;

export interface ScanOptions extends Policy {
  home: string;
  /** File every turn under this project, in place of the one it was typed in. */
  project?: Project | undefined;
  /** The project for a transcript that names no folder. */
  fallback: Project;
  /** Leave out turns before this day. */
  since?: string | undefined;
  onProgress?: (filesDone: number, filesToRead: number, report: ScanReport) => void;
}

export interface ScanReport {
  files: number;
  turns: number;
  recorded: number;
  skippedLines: number;
  unreadable: { path: string; cause: string }[];
  /** The projects in which something new was recorded. */
  projects: Map<string, Project>;
}

class Scanner {
  readonly report: ScanReport = {
    files: 0,
    turns: 0,
    recorded: 0,
    skippedLines: 0,
    unreadable: [],
    projects: new Map(),
  };
  readonly #options: ScanOptions;
  readonly #projects = new Map<string, Project>();
  readonly #cursors = new Map<string, Cursor>();
  readonly #waiting = new Map<Project, Arrival[]>();
  #waitingCount = 0;

  constructor(options: ScanOptions) {
    this.#options = options;
  }

  async read(file: TranscriptFile, cursor: Cursor | undefined): Promise<void> {
    const { config, since = "" } = this.#options;
    const intake = new Intake(file.path, this.#options, { from: cursor ? resumePoint(file.path, cursor) : START });
    let isWhole = true;
    for await (const { turn, arrival } of intake.requests()) {
      const own = this.#projectOf(intake);
      const project = this.#options.project ?? own;
      const isLeftOut = turn.timestamp < since ||
        [own, project].some((one) => isIgnored(one, config, intake.transcript.facts.cwd));
      isWhole &&= !isLeftOut;
      if (isLeftOut) continue;
      this.report.turns++;
      if (!arrival) continue;
      if (!this.#waiting.get(project)?.push(arrival)) this.#waiting.set(project, [arrival]);
      if (++this.#waitingCount >= BATCH) await this.flush();
    }
    this.report.skippedLines += intake.transcript.skippedLines;
    // With turns left out, a later scan must be able to come back for them.
    if (!isWhole) return;
    const { id } = this.#options.project ?? this.#projectOf(intake);
    this.#cursors.set(cursorKey(file.path), { ...makeCursor(file.path, intake.bookmark, id), scanned: stamp(file) });
  }

  #projectOf({ transcript: { facts: { cwd, origin } } }: Intake): Project {
    if (!cwd) return this.#options.fallback;
    const project = this.#projects.get(`${cwd} ${origin}`) ?? findProject(cwd, origin);
    this.#projects.set(`${cwd} ${origin}`, project);
    return project;
  }

  async flush(): Promise<void> {
    const { home, config } = this.#options;
    if (this.#waitingCount === 0 && this.#cursors.size === 0) return;
    const news = await transact(home, async (transaction) => {
      const added: Project[] = [];
      for (const [project, arrivals] of this.#waiting) {
        const expected = arrivals.map(({ invocation }) => invocation);
        const recorder = await Recorder.open(new ProjectMemory(transaction, project.id), config.threshold, expected);
        for (const arrival of arrivals) if ((await recorder.record(arrival)).isNew) added.push(project);
        recorder.save();
      }
      for (const [key, cursor] of this.#cursors) transaction.set(key, cursor);
      return added;
    }, { deferBackup: true });
    this.report.recorded += news.length;
    for (const project of news) this.report.projects.set(project.id, project);
    this.#waiting.clear();
    this.#cursors.clear();
    this.#waitingCount = 0;
  }
}

function stamp({ size, modified }: TranscriptFile): string {
  return `${size} ${modified}`;
}

/** Learns from transcripts, oldest first, reading only what is new in each. */
export async function scan(files: TranscriptFile[], options: ScanOptions): Promise<ScanReport> {
  const scanner = new Scanner(options);
  const cursors = await transact(options.home, allCursors, { deferBackup: true });
  const earliest = Date.parse(options.since ?? "") || 0;
  const queue = files.flatMap((file) => {
    const known = cursors.get(cursorKey(file.path));
    const cursor = !options.project || known?.project === options.project.id ? known : undefined;
    return cursor?.scanned === stamp(file) || file.modified < earliest
      ? []
      : [{ file, cursor, began: startTime(file) }];
  }).sort((a, b) => a.began - b.began || (a.file.path < b.file.path ? -1 : 1));

  scanner.report.files = files.length;
  for (const [done, { file, cursor }] of queue.entries()) {
    options.onProgress?.(done, queue.length, scanner.report);
    try {
      await scanner.read(file, cursor);
    } catch (error) {
      if (!describeError(error).includes(file.path)) throw error;
      scanner.report.unreadable.push({ path: file.path, cause: describeError(error) });
    }
  }
  await scanner.flush();
  if (queue.length > 0) await tidyStore(options.home);
  return scanner.report;
}
