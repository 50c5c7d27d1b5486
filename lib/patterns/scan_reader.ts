// The half of a scan that reads transcripts. It never touches the store, so it can run on a thread of its own.
import type { TranscriptFile } from "../hosts/transcript_files.ts";
import { type Cursor, cursorKey, makeCursor, resumePoint } from "../memory/mod.ts";
import { isIgnored, type Policy, wasIgnored } from "../projects/policy.ts";
import { describeError } from "../system/errors.ts";
import type { Project } from "../system/project.ts";
import type { Turn } from "../turns/turn.ts";
import { Intake } from "./intake.ts";
import type { Entry } from "./invocation.ts";
import { isTypedIn, PastProjects } from "./past_project.ts";

/** Turns are stored this many at a time. Between batches the lock is free, so hooks are not held up. */
const BATCH_TURNS = 300;
/** A batch also ends after this many files, so that progress shows where turns are few. */
const BATCH_FILES = 100;

export interface ReadingPlan extends Policy {
  files: { file: TranscriptFile; cursor: Cursor | undefined }[];
  /** File every turn under this project, in place of the one it was typed in. */
  project?: Project | undefined;
  /** The project for a transcript that names no folder. */
  fallback: Project;
  /** Leave out turns that were typed outside this folder. */
  from?: string | undefined;
  /** Leave out the turns of other projects than the one with this id, and conversations that began in one. */
  only?: string | undefined;
  /** Leave out turns before this day. */
  since?: string | undefined;
  /** Leave out turns that are under way or were broken off, which no Stop hook has had. */
  answeredOnly?: boolean;
}

/** What has been read since the batch before. It is plain JSON. */
export interface Batch {
  groups: { project: Project; entries: Entry[] }[];
  /** Turns that were rewound, and may have been stored before that was known. */
  undone: [projectId: string, turnId: string][];
  cursors: [key: string, Cursor][];
  files: number;
  turns: number;
  skippedLines: number;
  unreadable: { path: string; cause: string }[];
}

export function stampOf({ size, modified }: TranscriptFile): string {
  return `${size} ${modified}`;
}

const emptyBatch = (): Batch => ({
  groups: [],
  undone: [],
  cursors: [],
  files: 0,
  turns: 0,
  skippedLines: 0,
  unreadable: [],
});

class Reader {
  readonly #plan: ReadingPlan;
  readonly #projects: PastProjects;
  #batch = emptyBatch();

  constructor(plan: ReadingPlan) {
    this.#plan = plan;
    this.#projects = new PastProjects(plan.home, plan.only);
  }

  async *batches(): AsyncGenerator<Batch> {
    for (const { file, cursor } of this.#plan.files) {
      try {
        yield* this.#read(file, cursor);
      } catch (error) {
        this.#batch.unreadable.push({ path: file.path, cause: describeError(error) });
      }
      if (++this.#batch.files >= BATCH_FILES) yield this.#take();
    }
    yield this.#take();
  }

  #take(): Batch {
    const batch = this.#batch;
    this.#batch = emptyBatch();
    return batch;
  }

  async *#read(file: TranscriptFile, cursor: Cursor | undefined): AsyncGenerator<Batch> {
    const { since = "", from, only, answeredOnly, project: named } = this.#plan;
    const intake = new Intake(file.path, this.#plan, {
      from: resumePoint(file.path, cursor),
      isIgnored: (turn) => [this.#projectOf(turn), named].some((one) => one && wasIgnored(one, this.#plan, turn)),
    });
    let isWhole = true;
    let isBegun = cursor !== undefined;
    let own = this.#plan.fallback;
    for await (const { turn, entry } of intake.requests()) {
      own = this.#projectOf(turn);
      const isOthers = only !== undefined && own.id !== only;
      if (isOthers && !isBegun) return;
      isBegun = true;
      const project = named ?? own;
      const { cwd } = turn;
      const isElsewhere = isOthers || (from !== undefined && !isTypedIn(from, cwd ?? ""));
      const isUnwanted = isElsewhere || turn.timestamp < since || (answeredOnly && !turn.isAnswered);
      if (isUnwanted || [own, project].some((one) => isIgnored(one, this.#plan, cwd))) {
        isWhole = false;
        continue;
      }
      const { groups } = this.#batch;
      const group = groups.find((group) => group.project.id === project.id);
      if (entry && !group?.entries.push(entry)) groups.push({ project, entries: [entry] });
      if (++this.#batch.turns >= BATCH_TURNS) yield this.#take();
    }
    this.#batch.skippedLines += intake.transcript.skippedLines;
    for (const id of intake.transcript.undone) this.#batch.undone.push([(named ?? own).id, id]);
    // With turns left out, a later scan must be able to come back for them.
    if (!isWhole) return;
    const next = makeCursor(file.path, intake.bookmark, (named ?? own).id);
    this.#batch.cursors.push([cursorKey(file.path), { ...next, scanned: stampOf(file) }]);
  }

  #projectOf({ cwd, origin, timestamp }: Turn): Project {
    return cwd ? this.#projects.of({ cwd, origin, timestamp }) : this.#plan.fallback;
  }
}

/** Reads the plan's files in order. One that cannot be read is reported and passed over. */
export function readBatches(plan: ReadingPlan): AsyncGenerator<Batch> {
  return new Reader(plan).batches();
}
