import type { Bookmark } from "../hosts/conversation.ts";
import { joinFollowUps } from "../hosts/requests.ts";
import { SubagentUsage } from "../hosts/subagent_usage.ts";
import { Transcript, type TranscriptOptions } from "../hosts/transcript.ts";
import { type Config, readConfig } from "../system/config.ts";
import { isPaused, overlaps, type Period, readPauses } from "../system/pauses.ts";
import { userHome } from "../system/home.ts";
import { isAbsolute, join, relativeInside } from "../system/path.ts";
import { normaliseOrigin, type Project } from "../system/project.ts";
import type { Turn } from "../turns/turn.ts";
import { type Arrival, arrivalOf } from "./invocation.ts";

/** The user's standing wishes about what is recorded. */
export interface Policy {
  config: Config;
  pauses: Period[];
}

export function readPolicy(home: string): Policy {
  return { config: readConfig(home), pauses: readPauses(home) };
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
export interface Intaken {
  turn: Turn;
  arrival: Arrival | undefined;
  /** Whether it could still grow. Only the last few can. */
  open: boolean;
}

/** Reads a transcript into what memory keeps, the same way for the hook and for `scan`. */
export class Intake {
  readonly transcript: Transcript;
  /** Where the next reading should start. It is final once `requests` has ended or been left. */
  bookmark: Bookmark;
  readonly #policy: Policy;
  readonly #usage: SubagentUsage;

  constructor(path: string, policy: Policy, options: TranscriptOptions & { from: Bookmark }) {
    this.transcript = new Transcript(path, options);
    this.bookmark = options.from;
    this.#policy = policy;
    this.#usage = new SubagentUsage(path);
  }

  async *requests(): AsyncGenerator<Intaken> {
    let isPinned = false;
    for await (const { turn, start, open } of joinFollowUps(this.transcript.turns())) {
      if (!isPinned) this.bookmark = start;
      isPinned ||= open;
      yield { turn, arrival: this.arrival(turn), open };
    }
    this.bookmark = this.transcript.abandonedAt ?? this.bookmark;
  }

  arrival(turn: Turn, remember = false): Arrival | undefined {
    const { config, pauses } = this.#policy;
    if (overlaps(turn.timestamp, turn.endedAt, pauses)) return undefined;
    const subagentUsage = this.#usage.during.bind(this.#usage);
    return arrivalOf(turn, { transcript: this.transcript.path, config, subagentUsage, remember });
  }
}
