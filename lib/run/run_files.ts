import { readTextIfExists, removeIfExists, statIfExists } from "../system/files.ts";
import { basename, join } from "../system/path.ts";

/** The files of one run. They hold what the user and the steps wrote, unredacted, so only the user may read them. */
export class RunFiles {
  readonly id: string;
  readonly folder: string;
  readonly journal: string;
  readonly task: string;
  readonly result: string;
  readonly outputs: string;
  /** Where a conversation's model writes what it hands in. */
  readonly answers: string;
  /** Names the processes that are at work for it. */
  readonly pids: string;

  constructor(folder: string) {
    this.id = basename(folder);
    this.folder = folder;
    this.journal = join(folder, "journal.jsonl");
    this.task = join(folder, "task.txt");
    this.result = join(folder, "result.txt");
    this.outputs = join(folder, "outputs");
    this.answers = join(folder, "answers");
    this.pids = join(folder, "pids");
  }

  /** The step's latest output. */
  output(step: string): string {
    return join(this.outputs, `${step}.txt`);
  }

  read(path: string): string {
    return readTextIfExists(path) ?? "";
  }

  size(path: string): number | undefined {
    return statIfExists(path)?.size;
  }

  /** No event refers to a file until it is written, so it needs no temporary name. */
  write(path: string, text: string): void {
    // Never through a link that was put there while the run was going.
    removeIfExists(path);
    Deno.writeTextFileSync(path, text, { createNew: true, mode: 0o600 });
  }
}
