import type { Bookmark, ReadTurn } from "../hosts/conversation.ts";
import { requestsIn } from "../hosts/requests.ts";
import { SubagentUsage } from "../hosts/subagent_usage.ts";
import { Transcript, type TranscriptOptions } from "../hosts/transcript.ts";
import { type Config, readConfig } from "../system/config.ts";
import { statIfExists } from "../system/files.ts";
import { isPaused, overlaps, type Period, readPauses } from "../system/pauses.ts";
import { userHome } from "../system/home.ts";
import { isAbsolute, join, relativeInside } from "../system/path.ts";
import { normaliseOrigin, type Project } from "../system/project.ts";
import { exemption } from "../turns/classifier.ts";
import { parseMarker } from "../turns/marker.ts";
import { isMachineWritten } from "../turns/prompt_text.ts";
import { storableSaid } from "../turns/storable.ts";
import type { Turn } from "../turns/turn.ts";
import { type Arrival, invocationOf } from "./invocation.ts";
import { folderWithin } from "./past_project.ts";

/** The prompts after a turn that are kept with it. */
const MAX_AFTERWARDS = 3;

/** The user's standing wishes about what is recorded. */
export interface Policy {
  config: Config;
  pauses: Period[];
  /** When mo was first used here, if the system says. */
  firstUse?: string | undefined;
}

export function readPolicy(home: string): Policy {
  return { config: readConfig(home), pauses: readPauses(home), firstUse: statIfExists(home)?.birthtime?.toISOString() };
}

/** False while mo is paused, and in an ignored project. */
export function isRecording(project: Project, { config, pauses }: Policy, cwd?: string): boolean {
  return !isPaused(pauses) && !isIgnored(project, config, cwd);
}

/** Whether `ignored_projects` names this project, its origin, or a folder that it or `cwd` is in. */
export function isIgnored(project: Project, { ignored_projects }: Config, cwd = project.root): boolean {
  return ignored_projects.some((entry) => {
    const folder = /^~(?:[\\/]|$)/.test(entry) ? join(userHome(), entry.slice(1)) : entry;
    if (!isAbsolute(folder)) return entry === project.name || normaliseOrigin(entry).toLowerCase() === project.identity;
    return [project.root, project.identity, cwd].some((path) => relativeInside(folder, path) !== undefined);
  });
}

/** One request of a transcript, with what is to be stored about it. */
export interface Intaken extends ReadTurn {
  arrival: Arrival | undefined;
}

/** Reads a transcript into what memory keeps, the same way for the hook and for `scan`. */
export class Intake {
  readonly transcript: Transcript;
  /** Where the next reading should start. It is final once `requests` has ended or been left. */
  bookmark: Bookmark;
  readonly #policy: Policy;
  readonly #usage: SubagentUsage;
  readonly #folders = new Map<string, string>();
  /** Whether the transcript's last turn has only just ended. */
  readonly #isLive: boolean;

  constructor(path: string, policy: Policy, options: TranscriptOptions & { from: Bookmark }) {
    this.transcript = new Transcript(path, options);
    this.bookmark = options.from;
    this.#policy = policy;
    this.#usage = new SubagentUsage(path);
    this.#isLive = options.finalReply !== undefined;
  }

  async *requests(): AsyncGenerator<Intaken> {
    let isPinned = false;
    for await (const request of this.#withAfterwards()) {
      if (!isPinned) this.bookmark = request.start;
      isPinned ||= request.open;
      yield request;
    }
    this.bookmark = this.transcript.abandonedAt ?? this.bookmark;
  }

  /** The requests, each linked to the stored one before it, which is held back until what was said after it is known. */
  async *#withAfterwards(): AsyncGenerator<Intaken> {
    let { previous } = this.bookmark.facts;
    let held: Intaken[] = [];
    for await (const { turn, start, open } of requestsIn(this.transcript)) {
      held = held.filter(({ turn }) => !this.transcript.undone.has(turn.id));
      const arrival = this.arrival(turn, false, open);
      const isNear = held[0]?.turn.cwd === turn.cwd;
      const earlier = isNear ? held[0]?.arrival?.invocation : undefined;
      if (earlier && turn.prompt && this.#mayKeep(turn) && !isMachineWritten(turn.prompt)) {
        (earlier.afterwards ??= []).push(storableSaid(turn.prompt));
      }
      if (arrival && previous) arrival.invocation.previous = previous;
      const request = {
        turn,
        arrival,
        open,
        start: { ...start, facts: { ...start.facts, ...(previous && { previous }) } },
      };
      if (arrival) previous = turn.id;
      if (arrival || !earlier || held.length >= MAX_AFTERWARDS) yield* held.splice(0);
      held.push(request);
    }
    // The last of these is open, and the next prompt may add to the first.
    yield* held.map((request) => ({ ...request, open: true }));
  }

  #mayKeep(turn: Turn): boolean {
    const { config, pauses } = this.#policy;
    return !overlaps(turn.timestamp, turn.endedAt, pauses) && !exemption(turn, config);
  }

  arrival(turn: Turn, remember = false, isLast = true): Arrival | undefined {
    if (!this.#mayKeep(turn)) return undefined;
    const { config, firstUse } = this.#policy;
    const invocation = invocationOf(turn, {
      transcript: this.transcript.path,
      config,
      subagentUsage: (turn) => this.#usage.during(turn),
      folder: this.#folderOf(turn),
      remember,
    });
    // A marker from before mo was used here names a pattern of the original tool, whose numbers are not ours.
    const isOurs = (this.#isLive && isLast) || (firstUse !== undefined && turn.timestamp >= firstUse);
    const patternId = isOurs ? parseMarker(turn.marker ?? "")?.pattern : undefined;
    return invocation && { invocation, patternId, followUps: turn.followUps };
  }

  #folderOf({ cwd }: Turn): string {
    if (!cwd) return "";
    const folder = this.#folders.get(cwd) ?? folderWithin(cwd);
    this.#folders.set(cwd, folder);
    return folder;
  }
}
