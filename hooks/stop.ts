import { readCheckNote } from "../lib/checks/notes.ts";
import {
  DamagedStoreError,
  isScanning,
  needsTidying,
  RebuildPendingError,
  transact,
  type Transaction,
} from "../lib/memory/mod.ts";
import { claimAutoLearn, startLearning } from "../lib/patterns/auto_learn.ts";
import { addToBacklog, type BacklogEntry, readBacklog, removeFromBacklog } from "../lib/patterns/backlog.ts";
import { catchUp, type CaughtUp } from "../lib/patterns/catch_up.ts";
import { queueCase } from "../lib/patterns/judge_queue.ts";
import { haveWaitingDoubled } from "../lib/patterns/status.ts";
import { isRecording, type Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { areRulesOff, withChecks } from "../lib/rules/rule.ts";
import { startDetached } from "../lib/system/detach.ts";
import { statIfExists } from "../lib/system/files.ts";
import { LockTimeoutError } from "../lib/system/lock.ts";
import { join, resolve } from "../lib/system/path.ts";
import { isoNow, surroundings } from "../lib/system/surroundings.ts";
import { hold, isMuted } from "./conversation_notes.ts";
import { damageNews } from "./damage.ts";
import { type HookEvent, type HookReply, isRelaying, lines } from "./event.ts";
import { unfinishedNotice } from "./unfinished.ts";

/** Other conversations' unfinished transcripts that one hook takes on. */
const BACKLOG_PER_HOOK = 2;
const UPKEEP_INTERVAL_MS = 60_000;

interface Recording {
  last: CaughtUp["last"];
  miss: CaughtUp["miss"];
  /** The notice that asks whether to keep a rule. */
  question: string | undefined;
  announce: (() => Promise<string | undefined>) | undefined;
  /** The transcripts that have been read to their end. */
  finished: string[];
  /** Whether the judge has work. */
  hasCases: boolean;
  isTimeToLearn: boolean;
}

/** Hands slow work to a short-lived process of its own, at most once a minute. */
function startUpkeep(home: string): void {
  const stamp = join(home, "upkeep.stamp");
  if (Math.abs(surroundings.now() - Number(statIfExists(stamp)?.mtime ?? 0)) < UPKEEP_INTERVAL_MS) return;
  Deno.writeTextFileSync(stamp, isoNow());
  startDetached(home, ["memory", "upkeep"]);
}

/** Whether the turn has ended, with nothing else to ask or tell. */
function isQuiet(event: HookEvent, { facts, last, miss, hasOlderAgents }: CaughtUp): boolean {
  if (!last || facts.muted || miss || last.proposedRule) return false;
  // The host's own list of agents does not say which turn started them.
  return !last.awaitsAgents && !(event.hasBackgroundWork && !hasOlderAgents);
}

/** What is left to do with the store unlocked, if a pattern needs a verdict or there may be something to announce. */
async function prepareAnnouncement(
  event: HookEvent,
  caught: CaughtUp,
  { config }: Policy,
  awaitsModel: boolean,
): Promise<Recording["announce"]> {
  const { recorder, facts, pattern } = caught;
  const [{ head }, changed] = [recorder, [...recorder.needingVerdict].reverse()];
  if (head.due.length + changed.length === 0 && !head.lesson && !haveWaitingDoubled(head)) return undefined;

  const [mayTell, attended] = [isQuiet(event, caught), event.attended && !facts.unattended];
  const shown = await recorder.memory.shown(event.sessionId);
  // A routine that the user has just asked to be remembered is announced whatever came before.
  const isAskedFor = pattern && pattern.remembered > 0 && head.due.includes(pattern.id) &&
    shown?.pattern !== pattern.id;
  const candidates = mayTell && (!shown?.announced || isAskedFor)
    ? head.due.toReversed().sort((a, b) => Number(b === pattern?.id) - Number(a === pattern?.id))
    : [];
  const mayTellLesson = mayTell && (attended || !shown?.announced);
  const mayTellWaiting = mayTell && attended && !shown?.announced && !awaitsModel;
  const hasNews = (mayTellLesson && head.lesson) || (mayTellWaiting && haveWaitingDoubled(head));
  // A scan would outdate any verdict at once, and makes them all at its end.
  if ((candidates.length + changed.length === 0 && !hasNews) || isScanning(event.scope.home)) return undefined;
  return (await import("./announcement.ts")).prepareAnnouncement(event, recorder, {
    ...{ changed, candidates, mayTellLesson, mayTellWaiting, awaitsModel, attended },
    threshold: config.threshold,
    isHeld: () => isRelaying(event, config),
  });
}

/** Puts the rules that the reply has proposed to the user. */
async function askAboutReply(
  event: HookEvent,
  { recorder, last, facts }: CaughtUp,
  { config }: Policy,
): Promise<string | undefined> {
  if (!last?.proposedRule || !config.suggest_rules || areRulesOff()) return undefined;
  // A reply that belongs to no turn, as after a command that the person ran, says nothing of the turn before.
  if (event.finalReply && event.finalReply.trim() !== last.reply) return undefined;
  const audience = { isRelayed: isRelaying(event, config), attended: event.attended && !facts.unattended };
  return (await import("./rule_offer.ts")).offerRules(event, recorder.memory, last, audience);
}

/** Queues a borderline turn for the judge, and tells whether it has work. Only a turn just finished is ever queued. */
async function referToJudge(
  transaction: Transaction,
  event: HookEvent,
  caught: CaughtUp,
  dailyCap: number,
): Promise<boolean> {
  const { recorder, last, pattern, isNew } = caught;
  const candidates = isNew && pattern ? await recorder.nearMisses(pattern) : [];
  const next = last && { projectId: event.scope.project.id, turnId: last.id, candidates, host: event.host };
  return queueCase(transaction, candidates.length > 0 ? next : undefined, dailyCap);
}

async function record(
  transaction: Transaction,
  event: HookEvent,
  own: BacklogEntry,
  policy: Policy,
): Promise<Recording> {
  const { scope, finalReply, deadline } = event;
  const finished: string[] = [];
  const others = readBacklog(scope.home).filter(({ transcript }) => transcript !== own.transcript);
  for (const other of others.slice(0, BACKLOG_PER_HOOK)) {
    const caught = await catchUp(transaction, { ...policy, ...other, deadline }).catch((error) => {
      // A transcript that has gone, or cannot be read, must not hold up this one.
      if (!(error instanceof Error && error.message.includes(other.transcript))) throw error;
    });
    caught?.recorder.save();
    if (caught?.isDone ?? true) finished.push(other.transcript);
  }
  const caught = await catchUp(transaction, { ...policy, ...own, finalReply, deadline });
  if (caught.isDone) finished.push(own.transcript);
  event.debug(
    caught.pattern ? `the turn counts towards pattern ${caught.pattern.id}` : "the turn counts towards no pattern",
  );
  const question = await askAboutReply(event, caught, policy);
  const autoLearn = caught.facts.muted ? "off" : await claimAutoLearn(transaction, caught.recorder.head, policy.config);
  const announce = await prepareAnnouncement(event, caught, policy, autoLearn !== "off");
  caught.recorder.save();
  const { judge, judge_daily_cap } = policy.config;
  const hasCases = judge && await referToJudge(transaction, event, caught, judge_daily_cap);
  return {
    last: caught.last,
    miss: caught.miss,
    question,
    announce,
    finished,
    hasCases,
    isTimeToLearn: autoLearn === "due",
  };
}

/** Records the turns that are new in the transcript, and tells of a missed step, a rule or a pattern that is ready. */
async function recordTurns(event: HookEvent, policy: Policy): Promise<HookReply> {
  const { scope: { home, project }, deadline } = event;
  if (!isRecording(project, policy, event.cwd) || !event.transcript || !statIfExists(event.transcript)?.isFile) {
    event.debug("recording is off here, or there is no transcript");
    return {};
  }
  const own = { transcript: resolve(event.transcript), projectId: project.id, root: project.root };
  let finished: string[] = [];
  try {
    const result = await transact(home, (transaction) => record(transaction, event, own, policy), { deadline });
    finished = result.finished;
    if (result.hasCases || needsTidying(home)) startUpkeep(home);
    if (result.isTimeToLearn) startLearning(event.scope, event.host, "automatic");
    const notice = await result.announce?.() ?? "";
    const reply = result.miss ? await (await import("./turn_checks.ts")).missedReply(event, result.miss) : { notice };
    const { last } = result;
    const read = last?.offer?.wasRead &&
      await (await import("./read_offer.ts")).afterReading(event, last);
    return { ...reply, notice: lines(read, reply.notice, result.question) };
  } catch (error) {
    if (error instanceof RebuildPendingError || error instanceof DamagedStoreError) startUpkeep(home);
    else if (!(error instanceof LockTimeoutError)) throw error;
    event.debug("the store is busy, so the turn is left for later");
    const { missWithoutStore, missedReply } = await import("./turn_checks.ts");
    const miss = await missWithoutStore(event, policy);
    return miss ? await missedReply(event, miss) : {};
  } finally {
    for (const transcript of finished) removeFromBacklog(home, transcript);
    if (!finished.includes(own.transcript)) addToBacklog(home, own);
  }
}

/** These need no store, and come first so that a wait for it cannot use up their time. */
async function checkRules(event: HookEvent): Promise<HookReply> {
  const rules = withChecks((await loadRules(event.scope)).rules);
  const { holds } = readCheckNote(event.scope.home, event.sessionId);
  const hasWork = rules.some(({ enforced }) => enforced.form === "after") ||
    Object.values(holds).some(({ asked }) => asked.length > 0);
  return hasWork && !isMuted(event) ? (await import("./turn_checks.ts")).checkTurn(event, rules) : {};
}

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  // A fault in the one must not cost the other.
  const logged = async (error: unknown): Promise<HookReply> => {
    event.debug((await import("./failure.ts")).logFailure(error));
    return {};
  };
  const checked = await checkRules(event).catch(logged);
  if (event.isWorker) return checked;
  const recorded = await recordTurns(event, policy).catch(logged);
  const reply = {
    notice: lines(checked.notice, recorded.notice),
    sendBack: lines(checked.sendBack, recorded.sendBack),
  };
  const isRelayed = (): boolean => isRelaying(event, policy.config);
  // Otherwise the next prompt tells of it.
  const damage = (policy.damage ?? event.scope.project.damage) && event.attended && !isRelayed();
  const notice = lines(damage && await damageNews(event, policy), await unfinishedNotice(event), reply.notice);
  if (!notice || !isRelayed()) return { ...reply, notice };
  hold(event, { notices: [notice] });
  return { ...reply, notice: "" };
}
