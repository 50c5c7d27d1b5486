// The commands by which a Claude Code conversation dispatches a run. They launch nothing, and write only in the project.
import { staysInside } from "../../run/containment.ts";
import { candidateRoots } from "../../run/writable_root.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { readTextIfExists, removeIfExists, statIfExists } from "../../system/files.ts";
import { modelCommand, quoteForModel } from "../../system/model_command.ts";
import { join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { changesRoster, rulingsIn } from "../account.ts";
import { collectPost, hear } from "../inbox.ts";
import { findRunFolder } from "../listing.ts";
import { nextMove } from "../moves.ts";
import { closeUndone } from "../reports.ts";
import { resumeRun, setupFrom, type Wishes } from "../resume.ts";
import { BrainRun, type BrainView, readRun } from "../run.ts";
import { type Agent, latestBrain } from "../state.ts";
import { handout, INBOX_FILE, type Situation, type ToolCall } from "./handout.ts";
import { awaited, conclude, look, observe } from "./observe.ts";
import { typedRequest } from "./typed_request.ts";

export interface Desk {
  scope: Scope;
  cwd: string;
  claudeHome: string;
  /** The conversation that runs the command. */
  session: string;
  /** Whether mo's agent definitions are not loaded there. */
  general: boolean;
}

export interface Reply {
  run: BrainView;
  text: string;
  calls: ToolCall[];
}

/** Steps that the model runs side by side take their turns. */
const LOCK_WAIT_MS = 10_000;

const wishesOf = ({ session }: Desk): Wishes => ({ driver: "conversation", host: "claude", session });

function readInbox({ scope: { project }, cwd }: Desk): { text: string; discard(): void } {
  const path = candidateRoots(project.root, cwd).reverse().map((root) => join(root, INBOX_FILE))
    .find((path) => staysInside(project.root, path) && statIfExists(path)?.isFile);
  return { text: (path && readTextIfExists(path)?.trim()) ?? "", discard: () => void (path && removeIfExists(path)) };
}

function emptyInbox({ scope }: Desk, what: string): UserError {
  return new UserError(`Cannot find ${what}: "${join(scope.project.root, INBOX_FILE)}" is missing or empty`, {
    remedy: "Write the user's words there, then run this again.",
    exitCode: EXIT.usage,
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
    else run.record({ type: latestBrain(state)?.state === "running" ? "consulted" : "brain-started" });
  }
  return awaited(state).filter((agent) => !before.includes(agent));
}

/** Does `act`, catches up with the agents, moves on and lets the run go. */
async function serve(
  desk: Desk,
  run: BrainRun,
  { act, patient = false }: { act?: () => void; patient?: boolean },
): Promise<Reply> {
  const situation: Situation = { fresh: [], overdue: [], showsRoster: !patient, news: [], general: desk.general };
  run.onEvent = (event) => {
    situation.showsRoster ||= changesRoster(event);
    const rulings = rulingsIn(run.state, event);
    if (rulings) situation.news.push(rulings);
  };
  try {
    collectPost(run);
    act?.();
    if (!run.state.stop) situation.overdue = await observe(run, desk.claudeHome, { patient });
    situation.fresh = advance(run);
    return { run, ...handout(run, situation) };
  } finally {
    run.close();
  }
}

async function openOwn(desk: Desk, name: string | undefined): Promise<BrainRun> {
  const { scope, cwd, session } = desk;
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
  desk: Desk,
  options: { autonomous?: boolean; maxRounds?: number; jobs?: number },
): Promise<Reply> {
  const { scope, cwd, session } = desk;
  const inbox = readInbox(desk);
  const typed = await typedRequest(desk.claudeHome, session);
  const [goal, context] = typed && !inbox.text.includes(typed) ? [typed, inbox.text] : [inbox.text, ""];
  if (!goal) throw emptyInbox(desk, "the goal");
  const setup = setupFrom({ ...wishesOf(desk), maxRounds: options.maxRounds, jobs: options.jobs });
  return serve(desk, await BrainRun.create(scope, setup, { goal, context, autonomous: options.autonomous, cwd }), {
    act: inbox.discard,
  });
}

export async function nextStep(desk: Desk, name: string | undefined): Promise<Reply> {
  return serve(desk, await openOwn(desk, name), { patient: true });
}

export async function relayWords(desk: Desk, name: string | undefined, autonomous: boolean): Promise<Reply> {
  const { text, discard } = readInbox(desk);
  if (!text && !autonomous) throw emptyInbox(desk, "what the user said");
  const run = await openOwn(desk, name);
  const act = (): void => {
    if (run.state.finishedAt) {
      throw new UserError(`Cannot pass that on: the run ${run.id} has finished`, {
        remedy: "Start a new run with it.",
      });
    }
    hear(run, { text, autonomous });
    discard();
  };
  return serve(desk, run, { act });
}

export async function reportLost(desk: Desk, name: string | undefined, number: number): Promise<Reply> {
  const run = await openOwn(desk, name);
  const act = (): void => {
    const agent = awaited(run.state).find((agent) => agent.number === number);
    if (!agent) {
      throw new UserError(`Cannot give up on agent ${number}: the run is not waiting for it`, {
        remedy: "See the roster, or run `brain step next`.",
      });
    }
    const stint = look(run, desk.claudeHome, agent);
    conclude(run, agent, stint, stint?.hasEnded ? stint.error : "The conversation could not reach it.");
  };
  return serve(desk, run, { act });
}

export async function cancelRun(desk: Desk, name: string | undefined): Promise<Reply> {
  const run = await openOwn(desk, name);
  const act = (): void => {
    if (!run.state.finishedAt) run.record({ type: "stopped", status: "cancelled", reason: "The user stopped it." });
  };
  return serve(desk, run, { act });
}

export async function takeOver(
  desk: Desk,
  name: string | undefined,
  options: { yes?: boolean; maxRounds?: number },
): Promise<Reply> {
  const { scope, cwd } = desk;
  const confirm = (concern: string, goal: string): Promise<void> => {
    const remedy = `Its goal: "${
      oneLine(redact(goal), 300)
    }". Ask the user, and only if they agree run this again with --yes.`;
    return options.yes ? Promise.resolve() : Promise.reject(new UserError(concern, { remedy }));
  };
  const folder = findRunFolder(scope, { cwd, name, wanted: "unfinished" });
  const wishes = { ...wishesOf(desk), maxRounds: options.maxRounds };
  return serve(desk, await resumeRun(scope, folder, { wishes, words: { text: "" }, confirm }), {});
}
