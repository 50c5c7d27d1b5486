import { startTime, type TranscriptFile } from "../hosts/transcript_files.ts";
import { allCursors, cursorKey } from "../memory/cursors.ts";
import { ProjectMemory } from "../memory/project_memory.ts";
import { tidyStore, transact } from "../memory/store.ts";
import type { Project } from "../system/project.ts";
import { keepSample } from "./grouping/sample.ts";
import { Recorder } from "./recorder.ts";
import { type Batch, readBatches, type ReadingPlan, stampOf } from "./scan_reader.ts";
import { readBatchesAhead } from "./scan_thread.ts";

/** Below this much to read, a second thread does not repay starting it. */
const THREAD_BYTES = 32 * 1024 * 1024;

export interface ScanOptions extends Omit<ReadingPlan, "files"> {
  onProgress?: (filesDone: number, filesToRead: number, report: ScanReport) => void;
}

export interface ScanReport extends Omit<Batch, "groups" | "cursors"> {
  recorded: number;
  /** The projects in which something new was recorded. */
  projects: Map<string, Project>;
}

class BatchStore {
  readonly #home: string;
  readonly #threshold: number;
  #last: { projectId: string; recorder: Recorder } | undefined;

  constructor(home: string, threshold: number) {
    this.#home = home;
    this.#threshold = threshold;
  }

  /** Gives the project of each turn that was new. */
  store({ groups, cursors }: Batch): Promise<Project[]> {
    return transact(this.#home, async (transaction) => {
      const added: Project[] = [];
      for (const { project, arrivals } of groups) {
        for (const { invocation, sample } of arrivals) keepSample(invocation, sample);
        const expected = arrivals.map(({ invocation }) => invocation);
        const recorder = await Recorder.open(new ProjectMemory(transaction, project.id), this.#threshold, expected);
        recorder.follow(this.#last?.projectId === project.id ? this.#last.recorder : undefined);
        this.#last = { projectId: project.id, recorder };
        for (const arrival of arrivals) if ((await recorder.record(arrival)).isNew) added.push(project);
        recorder.save();
      }
      for (const [key, cursor] of cursors) transaction.set(key, cursor);
      return added;
    }, { deferBackup: true });
  }
}

/** The files with something new in them, oldest first. */
async function filesToRead(
  files: TranscriptFile[],
  { home, project, since }: ScanOptions,
): Promise<ReadingPlan["files"]> {
  const cursors = await transact(home, allCursors, { deferBackup: true });
  const earliest = Date.parse(since ?? "") || 0;
  return files.flatMap((file) => {
    const known = cursors.get(cursorKey(file.path));
    const cursor = !project || known?.project === project.id ? known : undefined;
    return cursor?.scanned === stampOf(file) || file.modified < earliest
      ? []
      : [{ file, cursor, began: startTime(file) }];
  }).sort((a, b) => a.began - b.began || (a.file.path < b.file.path ? -1 : 1));
}

/** Learns from transcripts, reading only what is new in each. */
export async function scan(all: TranscriptFile[], options: ScanOptions): Promise<ScanReport> {
  const { home, onProgress, ...rest } = options;
  const report: ScanReport = {
    files: all.length,
    turns: 0,
    recorded: 0,
    skippedLines: 0,
    unreadable: [],
    projects: new Map(),
  };
  const files = await filesToRead(all, options);
  if (files.length === 0) return report;
  const bytes = files.reduce((sum, { file, cursor }) => sum + file.size - (cursor?.bookmark.offset ?? 0), 0);
  const store = new BatchStore(home, options.config.threshold);
  let done = 0;
  onProgress?.(done, files.length, report);
  for await (const batch of (bytes > THREAD_BYTES ? readBatchesAhead : readBatches)({ ...rest, home, files })) {
    const news = await store.store(batch);
    report.turns += batch.turns;
    report.recorded += news.length;
    report.skippedLines += batch.skippedLines;
    report.unreadable.push(...batch.unreadable);
    for (const project of news) report.projects.set(project.id, project);
    onProgress?.(done += batch.files, files.length, report);
  }
  await tidyStore(home);
  return report;
}
