// A run in its folder: the journal, and the Markdown records kept in step with it.
import { assertFolderInside, assertInside } from "../run/containment.ts";
import { noteSubfolder } from "../run/folders.ts";
import { type Journal, JournalBusyError, openJournal, readJournal } from "../run/journal.ts";
import { isOwnSeal, sealFor } from "../run/ownership.ts";
import { readConfig } from "../system/config.ts";
import { UserError } from "../system/errors.ts";
import { exists, readTextIfExists, replaceFile } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { languageOf } from "../text/language.ts";
import { redact } from "../text/redact.ts";
import { BRAIN_JOURNAL, type BrainChange, type BrainEvent, type Goal, type Setup } from "./events.ts";
import { JOURNAL_FILE } from "./file_names.ts";
import { makeRunFolder } from "./folders.ts";
import { statusOf } from "./moves.ts";
import { logLines, notesOf } from "./notes.ts";
import { asksForAutonomy } from "./phrases.ts";
import { applyEvent, type BrainState, initialState, isAutonomous, runningWorkers } from "./state.ts";

export interface BrainView {
  /** The folder's name. */
  id: string;
  folder: string;
  state: BrainState;
}

export interface BrainRequest {
  goal: string;
  context?: string;
  autonomous?: boolean | undefined;
  cwd: string;
  /** The highest folder that may hold the run. By default, the project's root. */
  place?: string;
}

export interface UserMessage {
  text: string;
  /** Turns autonomous mode on, as a "don't ask me" in the text also does. */
  autonomous?: boolean | undefined;
}

function replay([first, ...rest]: BrainEvent[], log?: string[]): BrainState | undefined {
  if (first?.type !== "begun") return undefined;
  const state = initialState(first);
  for (const event of [first, ...rest]) {
    applyEvent(state, event);
    log?.push(...logLines(state, event));
  }
  return state;
}

/** The run in a folder, if it has a journal. Takes no lock and writes nothing. */
export function readRun({ project }: Scope, folder: string): BrainView | undefined {
  const path = join(folder, JOURNAL_FILE);
  assertInside(project.root, path);
  const state = replay(readJournal(path, BRAIN_JOURNAL));
  return state && { id: basename(folder), folder, state };
}

/** Workers can write in the folder, so the seal also covers what they are allowed. */
function sealed(goal: Goal, { allow, maxCostUsd }: Setup): string {
  return JSON.stringify([goal.text, goal.context, allow, maxCostUsd ?? null]);
}

/** What people and models wrote is kept verbatim. What mo reports may quote a denied command or a host's error. */
function redacted(change: BrainChange): BrainChange {
  if ("reason" in change) return { ...change, reason: redact(change.reason) };
  if (change.type === "task-ended") return { ...change, note: redact(change.note) };
  return change.type === "noted" ? { ...change, text: redact(change.text) } : change;
}

/** Whether this user started or last resumed the run, in this folder. */
export function isOwnRun({ home }: Scope, { folder, state }: BrainView): Promise<boolean> {
  return isOwnSeal(home, folder, sealed(state.goal, state.setup), state.seal);
}

/** Whether only a live process could make the state true. */
export function needsDispatcher(state: BrainState): boolean {
  return state.setup.driver === "headless" && (statusOf(state) === "running" || runningWorkers(state).length > 0);
}

/** For a run that nobody holds. A killed dispatcher could not record that it stopped, and the journal is left so. */
export function noteDispatcherGone(state: BrainState): void {
  if (needsDispatcher(state)) {
    state.stop = { status: "cancelled", reason: state.stop?.reason ?? "Its process has ended." };
  }
}

export class DispatcherBusyError extends UserError {
  constructor(folder: string) {
    super(`Cannot dispatch the run ${basename(folder)}: another dispatcher is at work on it`, {
      remedy: "Follow it with `mo brain status`, speak to it with `mo brain say`, or stop that one first.",
    });
  }
}

function hold({ project }: Scope, folder: string, waitMs?: number): Promise<Journal<BrainEvent>> {
  assertFolderInside(project.root, folder);
  const path = join(folder, JOURNAL_FILE);
  Deno.mkdirSync(dirname(path), { recursive: true });
  return openJournal(path, BRAIN_JOURNAL, waitMs === undefined ? {} : { waitMs }).catch((error) => {
    throw error instanceof JournalBusyError ? new DispatcherBusyError(folder) : error;
  });
}

/** A run that this process dispatches. Nobody else can until `close`. */
export class BrainRun implements BrainView {
  readonly scope: Scope;
  readonly id: string;
  readonly folder: string;
  readonly state: BrainState;
  /** Told of each event once it is on disk. */
  onEvent: (event: BrainEvent) => void = () => {};
  readonly #journal: Journal<BrainEvent>;
  readonly #log: string[] = [];
  readonly #written = new Map<string, string>();

  private constructor(scope: Scope, folder: string, journal: Journal<BrainEvent>, events: BrainEvent[]) {
    [this.scope, this.id, this.folder, this.#journal] = [scope, basename(folder), folder, journal];
    try {
      const state = replay(events, this.#log);
      if (!state) {
        throw new UserError(`Cannot open the run ${this.id}: its journal is empty`, { remedy: "Start a new one." });
      }
      this.state = state;
      this.#writeNotes();
    } catch (error) {
      journal.close();
      throw error;
    }
  }

  /** @throws {DispatcherBusyError} if another process still dispatches it after `waitMs`. */
  static async open(scope: Scope, folder: string, waitMs?: number): Promise<BrainRun> {
    const journal = await hold(scope, folder, waitMs);
    return new BrainRun(scope, folder, journal, journal.past);
  }

  /** Gives a folder its journal, unless it has one. */
  static async begin(scope: Scope, folder: string, goal: Goal, setup: Setup): Promise<BrainRun> {
    const seal = await sealFor(scope.home, folder, sealed(goal, setup));
    const journal = await hold(scope, folder);
    if (journal.past.length > 0) return new BrainRun(scope, folder, journal, journal.past);
    const begun: BrainEvent = { type: "begun", at: isoNow(), goal, setup, seal };
    journal.append(begun);
    return new BrainRun(scope, folder, journal, [begun]);
  }

  static async create(
    scope: Scope,
    setup: Setup,
    { goal: text, context = "", autonomous, cwd, place = scope.project.root }: BrainRequest,
  ): Promise<BrainRun> {
    const folder = makeRunFolder(place, cwd, `${text}\n${context}`);
    noteSubfolder(scope, place);
    const run = await BrainRun.begin(
      scope,
      folder,
      { text, context, language: languageOf(text), earlierRounds: 0 },
      setup,
    );
    run.recordMessage({ text: "", autonomous: autonomous || asksForAutonomy(text) || asksForAutonomy(context) });
    return run;
  }

  /** The model that a new brain gets. */
  get brainModel(): string {
    return this.state.setup.brainModel ?? readConfig(this.scope.home).brain_model;
  }

  record(change: BrainChange): void {
    const event = { ...redacted(change), at: isoNow() };
    this.#journal.append(event);
    if (/^(?:decided|task-ended|said)$/.test(event.type)) this.#journal.sync();
    applyEvent(this.state, event);
    this.#log.push(...logLines(this.state, event));
    this.#writeNotes();
    this.onEvent(event);
  }

  /** Records the user's words, unless they change nothing. */
  recordMessage({ text, autonomous }: UserMessage, id: string = crypto.randomUUID()): void {
    const switches = !isAutonomous(this.state) && (autonomous === true || asksForAutonomy(text));
    if (text.trim() || switches) this.record({ type: "said", id, text, autonomous: switches });
  }

  /** Goes on under another setup, as this user's run. */
  async changeSetup(setup: Setup): Promise<void> {
    this.record({
      type: "resumed",
      setup,
      seal: await sealFor(this.scope.home, this.folder, sealed(this.state.goal, setup)),
    });
  }

  #writeNotes(): void {
    for (const { name, text, grows } of notesOf(this.state, this.#log)) {
      const path = join(this.folder, name);
      if (this.#written.get(name) === text) continue;
      assertInside(this.scope.project.root, path);
      if (grows ? readTextIfExists(path) !== text : !exists(path)) {
        replaceFile(path, text, { disposable: grows ?? false });
      }
      this.#written.set(name, text);
    }
  }

  /** Lets the run go. Its notes then show no agent as running that would need this process. */
  close(): void {
    try {
      noteDispatcherGone(this.state);
      this.#writeNotes();
    } finally {
      this.#journal.close();
    }
  }
}
