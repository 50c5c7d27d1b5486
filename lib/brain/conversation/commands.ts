// The commands by which a conversation dispatches a run. They launch nothing, and write only in the project.
import { HOSTS } from "../../hosts/hosts.ts";
import { MODEL_ALIASES } from "../../hosts/launch/models.ts";
import { Transcript } from "../../hosts/transcript.ts";
import { staysInside } from "../../run/containment.ts";
import { approvedCommand } from "../../run/conversation/caller.ts";
import { candidateRoots } from "../../run/folders.ts";
import { usageError, UserError } from "../../system/errors.ts";
import { readTextIfExists, removeIfExists, statIfExists } from "../../system/files.ts";
import { modelCommand, quoteForModel } from "../../system/model_command.ts";
import { basename, join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import type { HostName } from "../../turns/turn.ts";
import { collectInbox } from "../inbox.ts";
import { findRunFolder } from "../listing.ts";
import { nextMove } from "../moves.ts";
import { brainRequestIn } from "../phrases.ts";
import { closeUndone } from "../reports.ts";
import { resumeRun, setupFrom, type SetupOptions } from "../resume.ts";
import { BrainRun, type BrainView, readRun } from "../run.ts";
import { type Agent, latestBrain } from "../state.ts";
import { changesRoster, rulingsIn } from "../user_text.ts";
import { type AgentCall, handout, type HandoutOptions, INBOX_FILE } from "./handout.ts";
import { awaited, catchUpWithAgents, recordEnd, replyOf } from "./observe.ts";

export interface DispatchContext {
  scope: Scope;
  cwd: string;
  host: HostName;
  /** The conversation that runs the command. */
  session: string;
  /** Whether mo's agent definitions are not loaded there. */
  general: boolean;
}

export interface Reply {
  run: BrainView;
  text: string;
  calls: AgentCall[];
}

/** Steps that the model runs side by side take their turns. */
const LOCK_WAIT_MS = 10_000;

const setupOptionsOf = ({ host, session }: DispatchContext): SetupOptions => ({
  driver: "conversation",
  host,
  session,
});

function readInbox({ scope: { project }, cwd }: DispatchContext): { text: string; place: string; discard(): void } {
  const place = candidateRoots(project.root, cwd).findLast((root) =>
    staysInside(project.root, join(root, INBOX_FILE)) && statIfExists(join(root, INBOX_FILE))?.isFile
  );
  if (!place) return { text: "", place: project.root, discard() {} };
  const path = join(place, INBOX_FILE);
  return { text: readTextIfExists(path)?.trim() ?? "", place, discard: () => removeIfExists(path) };
}

/** The conversation's latest prompt, if it asked for a brain run. These are the user's very words, which a model may not keep. */
async function typedRequest({ host, session }: DispatchContext): Promise<string | undefined> {
  const path = HOSTS[host].subagents.parentTranscript?.(session);
  if (!path) return undefined;
  let prompt = "";
  // The model's reply to that prompt may not be on disk yet, and without one it is no turn.
  for await (const { turn } of new Transcript(path, { finalReply: "…" }).turns()) prompt = turn.prompt;
  return /^\/claude-brain\s+([^]+)/.exec(prompt)?.[1] ?? (brainRequestIn(prompt) === "start" ? prompt : undefined);
}

function emptyInbox({ scope }: DispatchContext, what: string): UserError {
  return usageError(
    `Cannot find ${what}: "${join(scope.project.root, INBOX_FILE)}" is missing or empty`,
    "Write the user's words there, then run this again.",
  );
}

/** A conversation can start an agent only on one of the four names. */
function subagentModel(model: string): string {
  if (MODEL_ALIASES.includes(model)) return model;
  throw new UserError(`Cannot start a brain on "${model}" here: a conversation has only ${MODEL_ALIASES.join(", ")}`, {
    remedy: "Run `brain step resume` with --brain-model and one of those, or `mo brain resume` in a terminal.",
  });
}

/** Makes every move that needs no agent, and gives the agents that are to be set to work. */
function advance(run: BrainRun): Agent[] {
  const { state } = run;
  const before = awaited(state);
  for (let move = nextMove(state); !state.stop; move = nextMove(state)) {
    if (move.kind === "block") closeUndone(run, move.task, move.by);
    else if (move.kind === "start") run.record({ type: "worker-started", task: move.task.id });
    else if (move.kind !== "consult" || state.consultation) break;
    else if (latestBrain(state)?.state === "running") run.record({ type: "consulted" });
    else run.record({ type: "brain-started", model: subagentModel(run.brainModel) });
  }
  return awaited(state).filter((agent) => !before.includes(agent));
}

/** Does `act`, catches up with the agents, moves on and lets the run go. */
async function serve(
  dispatcher: DispatchContext,
  run: BrainRun,
  { act, patient = false }: { act?: () => void; patient?: boolean },
): Promise<Reply> {
  const due: HandoutOptions = { fresh: [], overdue: [], showsRoster: !patient, news: [], general: dispatcher.general };
  run.onEvent = (event) => {
    due.showsRoster ||= changesRoster(event);
    const rulings = rulingsIn(run.state, event);
    if (rulings) due.news.push(rulings);
  };
  try {
    collectInbox(run);
    act?.();
    if (!run.state.stop) due.overdue = await catchUpWithAgents(run, { patient });
    due.fresh = advance(run);
    return { run, ...handout(run, due) };
  } finally {
    run.close();
  }
}

async function openOwn(dispatcher: DispatchContext, name: string | undefined): Promise<BrainRun> {
  const { scope, cwd, session } = dispatcher;
  const isOurs = (run: BrainView | undefined): boolean =>
    run?.state.setup.driver === "conversation" && run.state.setup.session === session;
  const folder = findRunFolder(scope, { cwd, name, preferred: isOurs });
  const refusal = ({ id }: BrainView): UserError =>
    new UserError(`Cannot step the run ${id}: it has another dispatcher`, {
      remedy: `If the user wants this conversation to take it over: ${modelCommand(scope.home)} brain step resume ${
        quoteForModel(id)
      }`,
    });
  const seen = readRun(scope, folder);
  if (!seen) {
    throw new UserError(`Cannot step "${folder}": it has no journal`, {
      remedy: "Use `brain step resume` to take it over.",
    });
  }
  if (!isOurs(seen)) throw refusal(seen);
  const run = await BrainRun.open(scope, folder, LOCK_WAIT_MS);
  if (isOurs(run)) return run;
  run.close();
  throw refusal(run);
}

export async function startRun(
  dispatcher: DispatchContext,
  options: { autonomous?: boolean; maxRounds?: number; jobs?: number; brainModel?: string },
): Promise<Reply> {
  const { scope, cwd } = dispatcher;
  const inbox = readInbox(dispatcher);
  const typed = await typedRequest(dispatcher);
  const [goal, context] = typed && !inbox.text.includes(typed) ? [typed, inbox.text] : [inbox.text, ""];
  if (!goal) throw emptyInbox(dispatcher, "the goal");
  const { maxRounds, jobs, brainModel } = options;
  const setup = setupFrom({ ...setupOptionsOf(dispatcher), maxRounds, jobs, brainModel });
  // The agents can use the run's files unasked only below the conversation's folder, which is where the goal was put.
  const request = { goal, context, autonomous: options.autonomous, cwd, place: inbox.place };
  return serve(dispatcher, await BrainRun.create(scope, setup, request), { act: inbox.discard });
}

export async function nextStep(dispatcher: DispatchContext, name: string | undefined): Promise<Reply> {
  return serve(dispatcher, await openOwn(dispatcher, name), { patient: true });
}

export async function relayWords(
  dispatcher: DispatchContext,
  name: string | undefined,
  autonomous: boolean,
): Promise<Reply> {
  const { text, discard } = readInbox(dispatcher);
  if (!text && !autonomous) throw emptyInbox(dispatcher, "what the user said");
  const run = await openOwn(dispatcher, name);
  const act = (): void => {
    if (run.state.finishedAt) {
      throw new UserError(`Cannot pass that on: the run ${run.id} has finished`, {
        remedy: "Start a new run with it.",
      });
    }
    run.recordMessage({ text, autonomous });
    discard();
  };
  return serve(dispatcher, run, { act });
}

export async function reportLost(
  dispatcher: DispatchContext,
  name: string | undefined,
  number: number,
): Promise<Reply> {
  const run = await openOwn(dispatcher, name);
  const act = (): void => {
    const agent = awaited(run.state).find((agent) => agent.number === number);
    if (!agent) {
      throw new UserError(`Cannot give up on agent ${number}: the run is not waiting for it`, {
        remedy: "See the roster, or run `brain step next`.",
      });
    }
    const reply = replyOf(run, agent);
    recordEnd(run, agent, reply, reply?.hasEnded ? reply.error : "The conversation could not reach it.");
  };
  return serve(dispatcher, run, { act });
}

export async function cancelRun(dispatcher: DispatchContext, name: string | undefined): Promise<Reply> {
  const run = await openOwn(dispatcher, name);
  const act = (): void => {
    if (!run.state.finishedAt) run.record({ type: "stopped", status: "cancelled", reason: "The user stopped it." });
  };
  return serve(dispatcher, run, { act });
}

export async function takeOver(
  dispatcher: DispatchContext,
  name: string | undefined,
  options: { yes?: boolean; maxRounds?: number; brainModel?: string },
): Promise<Reply> {
  const { scope, cwd } = dispatcher;
  const folder = findRunFolder(scope, { cwd, name, wanted: "unfinished" });
  const confirm = (concern: string, orders: string): Promise<void> => {
    const again = `${approvedCommand(scope.home)} brain step resume ${quoteForModel(basename(folder))} --yes`;
    const remedy = `It begins: "${oneLine(redact(orders), 300)}". Ask the user, and only if they agree: ${again}`;
    return options.yes ? Promise.resolve() : Promise.reject(new UserError(concern, { remedy }));
  };
  const changes = { ...setupOptionsOf(dispatcher), maxRounds: options.maxRounds, brainModel: options.brainModel };
  return serve(dispatcher, await resumeRun(scope, folder, { changes, words: { text: "" }, confirm }), {});
}
