// Taking a run up again, by the same driver or another.
import { DEFAULT_HOST } from "../hosts/profiles.ts";
import { assertFolderInside } from "../run/containment.ts";
import { DEFAULT_JOBS } from "../run/headless/driver.ts";
import { assertNoSurvivors } from "../run/journal.ts";
import { UserError } from "../system/errors.ts";
import { exists, listFolder, readTextIfExists } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import { languageOf } from "../text/language.ts";
import type { Setup } from "./events.ts";
import { FINAL_FILE, GOAL_FILE, LOG_FILE, PID_FOLDER, ROSTER_FILE, taskFile, userFile } from "./file_names.ts";
import { collectInbox } from "./inbox.ts";
import { DEFAULT_MAX_ROUNDS, nextMove } from "./moves.ts";
import { withoutBrainPhrases } from "./phrases.ts";
import { closeUndone, settleCutOff } from "./reports.ts";
import { BrainRun, isOwnRun, readRun, type UserMessage } from "./run.ts";
import { type BrainState, currentTasks, latestBrain, roundCount, runningWorkers, unheard } from "./state.ts";

/** What the user names now. Whatever is left out stays as it was. */
export type SetupOptions = Pick<Setup, "driver" | "session"> & { [Key in keyof Setup]?: Setup[Key] | undefined };

export interface ResumeOptions {
  changes: SetupOptions;
  words: UserMessage;
  /** Called with the reason for asking and what the agents would be told. It throws unless the user agrees. */
  confirm(concern: string, orders: string): Promise<void>;
}

/** A conversation holds no lock between its steps, so it counts as dispatching for this long after the last. */
const CONVERSATION_LEASE_MS = 30 * 60_000;

export function setupFrom(changes: SetupOptions, before?: Setup): Setup {
  return {
    driver: changes.driver,
    host: changes.host ?? before?.host ?? DEFAULT_HOST,
    session: changes.session,
    allow: [...new Set([...before?.allow ?? [], ...changes.allow ?? []])],
    maxCostUsd: changes.maxCostUsd ?? before?.maxCostUsd,
    maxRounds: changes.maxRounds ?? before?.maxRounds ?? DEFAULT_MAX_ROUNDS,
    jobs: changes.jobs ?? before?.jobs ?? DEFAULT_JOBS,
    brainModel: changes.brainModel ?? before?.brainModel,
  };
}

/** The setup of a run that goes on past its pause. It pauses again after the usual number of rounds. */
export function extended(state: BrainState, setup: Setup = state.setup): Setup {
  return setup.maxRounds > roundCount(state) ? setup : { ...setup, maxRounds: roundCount(state) + DEFAULT_MAX_ROUNDS };
}

function isBusyElsewhere(state: BrainState, { session }: SetupOptions): boolean {
  const isOut = state.consultation !== undefined || runningWorkers(state).length > 0;
  return state.setup.driver === "conversation" && state.setup.session !== session && isOut && !state.stop &&
    surroundings.now() - Date.parse(state.updatedAt) < CONVERSATION_LEASE_MS;
}

/** The goal, the messages and the unfinished tasks as agents would read them: from the files, not the journal. */
function ordersOf({ folder, state }: BrainRun): string {
  const messages = new Set(state.messages.filter(({ text }) => text).map(({ round }) => userFile(round)));
  const names = [GOAL_FILE, ...messages, ...currentTasks(state).filter(({ end }) => !end).map(taskFile)];
  return names.map((name) => readTextIfExists(join(folder, name))?.trim()).join("\n\n");
}

/** Takes over a folder that a model kept by hand. Its files stay, and those that mo would rewrite are renamed. */
async function adopt(scope: Scope, folder: string, { changes, confirm }: ResumeOptions): Promise<BrainRun> {
  assertFolderInside(scope.project.root, folder);
  const text = readTextIfExists(join(folder, GOAL_FILE), { strict: true })?.trim();
  if (!text || exists(join(folder, FINAL_FILE))) {
    throw new UserError(`Cannot resume the run ${basename(folder)}: it ${text ? "has finished" : "has no goal"}`, {
      remedy: "Start a new one.",
    });
  }
  await confirm(`mo did not start the run ${basename(folder)}`, `Goal: ${text}`);
  const earlierRounds = Math.max(
    0,
    ...listFolder(folder).map(({ name }) => Number(/^R(\d{2,4})-/.exec(name)?.[1] ?? 0)),
  );
  for (const name of [LOG_FILE, ROSTER_FILE, userFile(Math.max(1, earlierRounds))]) {
    let kept = name;
    while (exists(join(folder, kept))) kept = kept.replace(/\.md$/, ".earlier.md");
    if (kept !== name) Deno.renameSync(join(folder, name), join(folder, kept));
  }
  const setup = setupFrom({ ...changes, maxRounds: changes.maxRounds ?? earlierRounds + DEFAULT_MAX_ROUNDS });
  return BrainRun.begin(scope, folder, { text, context: "", language: languageOf(text), earlierRounds }, setup);
}

async function reopen(run: BrainRun, { changes, words, confirm }: ResumeOptions): Promise<void> {
  const { state, id } = run;
  const [before, isOwn] = [state.setup, await isOwnRun(run.scope, run)];
  if (!isOwn) await confirm(`You did not start the run ${id} here`, ordersOf(run));
  else if (isBusyElsewhere(state, changes)) {
    await confirm(`Another conversation may still be dispatching ${id}`, ordersOf(run));
  }
  await assertNoSurvivors(join(run.folder, PID_FOLDER));
  const wanted = setupFrom(changes, isOwn ? before : undefined);
  const setup = nextMove(state).kind === "pause" ? extended(state, wanted) : wanted;
  const isSamePlace = isOwn && setup.driver === before.driver && setup.host === before.host &&
    setup.session === before.session;
  // A conversation's agents go on in the background, while a dead process took its own with it.
  const agentsLive = isSamePlace && setup.driver === "conversation" && !state.stop;
  const brain = latestBrain(state);
  // Before the new setup, so that a crash in between leaves no session under the wrong host.
  if (brain?.state === "running" && !agentsLive && !(isSamePlace && brain.session && setup.driver === "headless")) {
    run.record({ type: "lost", agent: brain.number, reason: "it cannot be reached from here" });
  }
  await run.changeSetup(setup);
  if (brain?.state === "running" && brain.model !== run.brainModel && !(agentsLive && state.consultation)) {
    run.record({ type: "lost", agent: brain.number, reason: `the brain's model is now ${run.brainModel}` });
  }
  collectInbox(run);
  run.recordMessage(words);
  if (agentsLive) return;
  for (const { task } of runningWorkers(state)) if (task) settleCutOff(run, task, "its dispatcher stopped");
  // Someone who stops a run and then speaks means to be heard before more is done.
  if (unheard(state).some(({ text }) => /[\p{L}\p{N}]/u.test(withoutBrainPhrases(text)))) {
    for (const task of currentTasks(state)) if (!task.end) closeUndone(run, task);
  }
}

/** Opens a run and readies it to go on. Finished reports are kept. A finished run is opened as it is. */
export async function resumeRun(scope: Scope, folder: string, options: ResumeOptions): Promise<BrainRun> {
  const run = readRun(scope, folder) ? await BrainRun.open(scope, folder) : await adopt(scope, folder, options);
  try {
    if (!run.state.finishedAt) await reopen(run, options);
    return run;
  } catch (error) {
    run.close();
    throw error;
  }
}
