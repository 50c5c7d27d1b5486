import { startTime, type TranscriptFile } from "../hosts/transcript_files.ts";
import {
  allCursors,
  type Cursor,
  cursorKey,
  cursorsIn,
  hasStore,
  type Invocation,
  isCurrent,
  ProjectMemory,
  type StoreOptions,
  tidyStore,
  transact,
  withMemory,
} from "../memory/mod.ts";
import { KnownClauses } from "../rules/repeats.ts";
import type { Project } from "../system/project.ts";
import { didAnything } from "../turns/tool_call.ts";
import { fingerprintsIn } from "./clauses.ts";
import { sampleOf } from "./grouping/sample.ts";
import { Recorder } from "./recorder.ts";
import { type Batch, readBatches, type ReadingPlan, stampOf } from "./scan_reader.ts";
import { readBatchesAhead } from "./scan_thread.ts";

/** Below this much to read, a second thread does not repay starting it. */
const THREAD_BYTES = 32 * 1024 * 1024;

export interface ScanOptions extends Omit<ReadingPlan, "files"> {
  onProgress?: (filesDone: number, filesToRead: number, report: ScanReport) => void;
}

export interface ScanReport extends Omit<Batch, "groups" | "undone" | "cursors"> {
  recorded: number;
  /** The projects in which any turn was read. */
  projects: Map<string, Project>;
}

interface StoreContext {
  home: string;
  threshold: number;
  /** For each transcript that an older reader read, the project under which it filed the turns. */
  formerProjects: Map<string, string>;
}

/** Gives the number of turns that were new, and the turns that were forgotten and so not stored. */
function storeBatch(
  { groups, undone, cursors }: Batch,
  { home, threshold, formerProjects }: StoreContext,
): Promise<{ added: number; forgotten: Set<Invocation> }> {
  // Reading a prompt's words takes no lock, and is remembered.
  groups.flatMap(({ entries }) => entries.map(({ invocation }) => invocation))
    .filter((turn) => !turn.slight && didAnything(turn)).forEach(sampleOf);
  return transact(home, async (transaction) => {
    const recorders = new Map<string, Recorder>();
    const recorderOf = async (id: string): Promise<Recorder> => {
      const recorder = recorders.get(id) ?? await Recorder.open(new ProjectMemory(transaction, id), threshold);
      recorders.set(id, recorder);
      return recorder;
    };
    const forgotten = new Set<Invocation>();
    let added = 0;
    for (const { project, entries } of groups) {
      const own = await recorderOf(project.id);
      await own.expect(entries.map(({ invocation }) => invocation));
      for (const entry of entries) {
        const { invocation } = entry;
        // A turn that is read again stays with its pattern and decisions, wherever it would be filed today.
        const former = await recorderOf(formerProjects.get(invocation.transcript ?? "") ?? project.id);
        if (await former.isForgotten(invocation)) forgotten.add(invocation);
        const isKnown = await former.memory.location(invocation.id) || forgotten.has(invocation);
        if ((await (isKnown ? former : own).record(entry)).isNew && !invocation.slight) added++;
      }
    }
    for (const [projectId, turnId] of undone) await (await recorderOf(projectId)).withdraw(turnId);
    for (const recorder of recorders.values()) recorder.save();
    for (const [key, cursor] of cursors) cursorsIn(transaction).set(key, cursor);
    return { added, forgotten };
  }, { deferBackup: true });
}

/** The files with something new in them, or that an older reader read, oldest first. */
function filesToRead(
  files: TranscriptFile[],
  cursors: Map<string, Cursor>,
  { project, only, since }: ScanOptions,
): ReadingPlan["files"] {
  const earliest = Date.parse(since ?? "") || 0;
  return files.flatMap((file) => {
    const known = cursors.get(cursorKey(file.path));
    if (only !== undefined && known && known.project !== only) return [];
    const cursor = known && isCurrent(known) && (!project || known.project === project.id) ? known : undefined;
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
  const cursors = await transact(home, allCursors, { deferBackup: true });
  const files = filesToRead(all, cursors, options);
  if (files.length === 0) return report;
  const bytes = files.reduce((sum, { file, cursor }) => sum + file.size - (cursor?.bookmark.offset ?? 0), 0);
  const formerProjects = new Map(files.flatMap(({ file: { path } }) => {
    const known = cursors.get(cursorKey(path));
    return known && !isCurrent(known) && !options.project ? [[path, known.project]] : [];
  }));
  const fingerprints = new Map<string, string[]>();
  let done = 0;
  onProgress?.(done, files.length, report);
  for await (const batch of (bytes > THREAD_BYTES ? readBatchesAhead : readBatches)({ ...rest, home, files })) {
    const { threshold } = options.config;
    const { added, forgotten } = await storeBatch(batch, { home, threshold, formerProjects });
    for (const { project: { id }, entries } of batch.groups) {
      const lines = entries.flatMap(({ invocation }) => forgotten.has(invocation) ? [] : fingerprintsIn(invocation));
      if (!fingerprints.get(id)?.push(...lines)) fingerprints.set(id, lines);
    }
    for (const { project } of batch.groups) report.projects.set(project.id, project);
    report.turns += batch.turns;
    report.recorded += added;
    report.skippedLines += batch.skippedLines;
    report.unreadable.push(...batch.unreadable);
    onProgress?.(done += batch.files, files.length, report);
  }
  for (const [id, lines] of fingerprints) new KnownClauses(home, id).merge(lines);
  await tidyStore(home);
  return report;
}

/** The number of finished turns that a scan would add. It stores nothing, and makes no store. */
export async function countUnrecorded(all: TranscriptFile[], options: ScanOptions & StoreOptions): Promise<number> {
  const { home } = options;
  const isStored = hasStore(home);
  const files = filesToRead(all, isStored ? await transact(home, allCursors, options) : new Map(), options);
  let count = 0;
  for await (const { groups } of readBatches({ ...options, files, answeredOnly: true })) {
    for (const { project, entries } of groups) {
      const turns = entries.map(({ invocation }) => invocation).filter(({ slight }) => !slight);
      count += !isStored ? turns.length : await withMemory({ home, project }, async (memory) => {
        const recorder = await Recorder.open(memory, options.config.threshold, turns);
        const isKnown = async (turn: Invocation) => await memory.location(turn.id) || await recorder.isForgotten(turn);
        return (await Promise.all(turns.map(isKnown))).filter((known) => !known).length;
      }, options);
    }
  }
  return count;
}
