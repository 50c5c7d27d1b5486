import type { Facts } from "../hosts/conversation.ts";
import {
  cursorKey,
  cursorsIn,
  makeCursor,
  type Pattern,
  ProjectMemory,
  resumePoint,
  type Transaction,
} from "../memory/mod.ts";
import type { Miss } from "../checks/observer.ts";
import { type Policy, type Subject, wasIgnored } from "../projects/policy.ts";
import { exists } from "../system/files.ts";
import type { Turn } from "../turns/turn.ts";
import { Intake, type ReadRequest } from "./intake.ts";
import { withObservation } from "./invocation.ts";
import { isForeign, PastProjects, type Whereabouts } from "./past_project.ts";
import { type Recorded, Recorder } from "./recorder.ts";

/** With a long backlog, a hook stops between turns after this share of its time or this many, and leaves the rest. */
const TIME_SHARE = 1 / 12;
const MAX_TURNS = 200;

export interface CatchUpOptions extends Policy {
  transcript: string;
  /** The project that the conversation is in now, and its folder. */
  projectId: string;
  root: string;
  /** Set by the Stop hook for its own transcript, whose last turn has ended with this reply. */
  finalReply?: string;
  /** The `performance.now()` time at which to stop even inside a turn. */
  deadline: number;
  /** Make the last turn's pattern ready, as `mo remember` asks. */
  rememberLast?: boolean;
}

export interface CaughtUp {
  /** Call `save` on it before the transaction ends. */
  recorder: Recorder;
  facts: Facts;
  /** False if some of the transcript is still unread. */
  isDone: boolean;
  last: Turn | undefined;
  /** Whether a turn before the last has agents that are still at work. */
  hasOlderAgents: boolean;
  /** The pattern that the last turn counts towards. */
  pattern: Pattern | undefined;
  /** Whether the last turn was recorded just now. */
  isNew: boolean;
  /** The steps that the last turn went ahead without. They count as caught now. */
  miss: Miss | undefined;
}

/** Tells which project each turn belongs to. Nearly always it is the conversation's, which costs no look at the disk. */
class TurnProjects {
  readonly #options: CatchUpOptions;
  #past: PastProjects | undefined;

  constructor(options: CatchUpOptions) {
    this.#options = options;
  }

  of({ cwd, origin, timestamp }: Whereabouts): Subject {
    const { projectId: id, root, home } = this.#options;
    return !cwd || cwd === root ? { id, root } : (this.#past ??= new PastProjects(home)).of({ cwd, origin, timestamp });
  }

  wasIgnored(turn: Turn): boolean {
    const { projectId: id, root } = this.#options;
    return [this.of(turn), { id, root }].some((project) => wasIgnored(project, this.#options, turn));
  }

  /** The host has just said where the latest turn was made, which stands if its transcript names no folder here. */
  idOf(turn: Whereabouts, latest: Whereabouts | undefined): string {
    const { cwd = "" } = turn;
    return cwd === latest?.cwd && (isForeign(cwd) || !exists(cwd)) ? this.#options.projectId : this.of(turn).id;
  }
}

/** Compares a turn that had an offer with its workflow, if it is new, has grown or has just ended. */
async function observeRun(
  request: ReadRequest,
  recorder: Recorder,
  { hasJustEnded, ...options }: CatchUpOptions & { hasJustEnded: boolean },
): Promise<Miss | undefined> {
  const { turn, entry } = request;
  if (!turn.offer || !entry || await recorder.isForgotten(entry.invocation)) return undefined;
  const stored = (await recorder.memory.turn(turn.id))?.invocation;
  if (!hasJustEnded && stored?.effort?.toolCalls === entry.invocation.effort?.toolCalls) return undefined;
  const { observe } = await import("../checks/observer.ts");
  const { rules, run, miss } = await observe(request, { ...options, caught: stored?.run?.caught }) ?? {};
  const news = hasJustEnded ? miss : undefined;
  const caught = stored?.run?.caught ?? news?.steps.filter(({ hasFailed }) => !hasFailed).map(({ id }) => id);
  entry.invocation = withObservation(entry.invocation, {
    rules,
    run: run && { ...run, ...(caught?.length && { caught }) },
  });
  return news;
}

/** Records what is new in a transcript since its cursor. */
export async function catchUp(transaction: Transaction, options: CatchUpOptions): Promise<CaughtUp> {
  const { transcript, projectId, finalReply = "", deadline } = options;
  const [cursors, key] = [cursorsIn(transaction), cursorKey(transcript)];
  const cursor = await cursors.get(key);
  const from = resumePoint(transcript, cursor);
  const projects = new TurnProjects(options);
  const isIgnored = (turn: Turn): boolean => projects.wasIgnored(turn);
  const intake = new Intake(transcript, options, { from, finalReply, deadline, isIgnored });
  const stopAt = performance.now() + (deadline - performance.now()) * TIME_SHARE;
  const read: ReadRequest[] = [];
  let isDone = true;
  for await (const request of intake.requests()) {
    read.push(request);
    isDone = request.open || read.length < 2 || (read.length < MAX_TURNS && performance.now() < stopAt);
    if (!isDone) break;
  }
  isDone &&= !intake.transcript.abandonedAt;

  const last = isDone ? read.at(-1) : undefined;
  if (last && options.rememberLast) intake.remember(last);
  const open = (id: string): Promise<Recorder> =>
    Recorder.open(new ProjectMemory(transaction, id), options.config.threshold);
  const recorder = await open(projectId);
  await recorder.expect(read.flatMap(({ entry }) => entry?.invocation ?? []));
  const recorders = new Map([[projectId, recorder]]);
  let outcome: Recorded | undefined;
  let miss: Miss | undefined;
  for (const request of read) {
    const { turn, entry } = request;
    outcome = undefined;
    if (!entry) continue;
    const id = projects.idOf(turn, read.at(-1)?.turn);
    const filer = recorders.get(id) ?? await open(id);
    recorders.set(id, filer);
    if (filer === recorder && !options.rememberLast) {
      const hasJustEnded = request === last && options.finalReply !== undefined;
      miss = await observeRun(request, recorder, { ...options, hasJustEnded });
    }
    const recorded = await filer.record(entry);
    if (filer === recorder) outcome = recorded;
  }
  for (const filer of recorders.values()) {
    for (const id of intake.transcript.undone) await filer.withdraw(id);
    if (filer !== recorder) filer.save();
  }
  if (intake.bookmark.offset !== (cursor?.bookmark.offset ?? 0)) {
    // What an older reader stored is left for `scan` to read again.
    const reader = cursor && from.offset > 0 && { reader: cursor.reader };
    cursors.set(key, { ...makeCursor(transcript, intake.bookmark, projectId), ...reader });
  }
  const { pattern, isNew = false } = (last && outcome) ?? {};
  const hasOlderAgents = read.slice(0, -1).some(({ turn }) => turn.awaitsAgents);
  return { hasOlderAgents, recorder, facts: intake.transcript.facts, isDone, last: last?.turn, pattern, isNew, miss };
}
