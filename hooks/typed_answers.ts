// `mo yes`, `mo no`, `mo show` and a bare `mo remember`: the commands that open or answer a question.
import { draftOf } from "../lib/drafts/draft.ts";
import { previewText } from "../lib/drafts/preview.ts";
import { acceptDraft, declineDraft, loadProposal, loadReady } from "../lib/drafts/proposals.ts";
import { quoteOf } from "../lib/drafts/routine.ts";
import { actOnRules, proposalsNamed } from "../lib/drafts/rules/decisions.ts";
import { storedProposals } from "../lib/drafts/rules/proposals.ts";
import { propose } from "../lib/drafts/rules/records.ts";
import { outcomeText, proposalsText } from "../lib/drafts/rules/wording.ts";
import { updateVerdicts } from "../lib/drafts/verdicts.ts";
import { type Invocation, type ProjectMemory, transact, withMemory } from "../lib/memory/mod.ts";
import { catchUp } from "../lib/patterns/catch_up.ts";
import { declineCount } from "../lib/patterns/status.ts";
import { RECENT_TURNS, viewContext, viewOf } from "../lib/patterns/view.ts";
import { isRecording, readPolicy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { ruleFrom } from "../lib/rules/sentence.ts";
import { exists } from "../lib/system/files.ts";
import { languageOf } from "../lib/text/language.ts";
import { withoutPastes } from "../lib/text/own_words.ts";
import { announcementText } from "./announcement.ts";
import { noteWorkflow } from "./conversation_notes.ts";
import { type HookEvent, lines } from "./event.ts";
import { ask, openQuestion, type Question, ruleQuestion, wasShown } from "./question.ts";
import { Refusal } from "./refusal.ts";
import { lastTurn, spokenLanguage } from "./spoken_language.ts";
import { askToLearn, decideToLearn } from "./typed_learn.ts";
import { NOTICES } from "./wording.ts";

type Answer = "yes" | "no" | "show";

const MAX_LISTED = 10;

/** A yes by number is taken at its word, unless it would change a saved workflow unseen. */
async function decidePattern(event: HookEvent, kind: Answer, named: number, isBare: boolean): Promise<string> {
  const { scope, deadline } = event;
  const proposal = await loadProposal(scope, named, { deadline });
  const { saved, view: { pattern, language } } = proposal;
  const [{ id }, say] = [pattern, NOTICES(language)];
  const isUnseen = await withMemory(scope, async (memory) => {
    const isSeen = await wasShown(memory, event, pattern);
    await ask(memory, event, id);
    return !isSeen && (isBare || (kind === "yes" && saved !== undefined));
  }, { deadline });
  if (kind === "no" && !isUnseen) {
    const declines = declineCount((await declineDraft(proposal, { deadline })).pattern);
    if (saved) return say.keptAsIs(saved.name);
    return declines > 1 ? say.silenced(id) : say.declined(id);
  }
  const draft = draftOf(proposal);
  if (kind === "show" || isUnseen) {
    return lines(kind !== "show" && say.unseenDraft, `${previewText(draft, proposal)}\n\n${say.decide(id)}`);
  }
  const { path } = await acceptDraft(draft, proposal, { deadline });
  noteWorkflow(event, draft.name);
  return say.saved(draft.name, path);
}

async function decideRules(event: HookEvent, kind: Answer, ids: string[]): Promise<string> {
  const { scope, deadline } = event;
  if (kind === "show") {
    const proposals = await proposalsNamed(scope, ids, { deadline });
    await withMemory(scope, (memory) => ask(memory, event, ids), { deadline });
    return ruleQuestion(proposals, await spokenLanguage(event, ""));
  }
  const outcomes = await actOnRules(scope, kind === "yes" ? "accept" : "decline", ids, { deadline });
  await withMemory(scope, async (memory) => {
    // Those that were shown with them still await their answer.
    if (!Array.isArray(await openQuestion(memory, event))) await ask(memory, event, []);
  }, { deadline });
  const language = await spokenLanguage(event, "");
  return lines(...outcomes.map((outcome) => NOTICES(language).says(outcomeText(outcome, language))));
}

/** With no question open, nothing is decided. A lone thing that is pending is shown, and so becomes the question. */
async function listPending(event: HookEvent, kind: Answer): Promise<string> {
  const { scope, deadline } = event;
  const ruleRecords = await withMemory(scope, (memory) => memory.ruleRecords(), { deadline });
  const rules = storedProposals({ ruleRecords, rules: (await loadRules(scope)).rules });
  const ready = await loadReady(scope, { deadline });
  const [first, second] = [...rules.map(({ id }) => [id]), ...ready.map(({ pattern }) => pattern.id)];
  if (first === undefined) throw new Refusal((say) => say.nonePending);
  const language = await spokenLanguage(event, "");
  if (second === undefined) {
    return lines(kind !== "show" && NOTICES(language).notShown, await decide(event, "show", first));
  }
  const patterns = ready.slice(0, MAX_LISTED).map(({ pattern, family, count }) =>
    `  ${pattern.id}  ${family} (${count}×)`
  );
  const list = lines(proposalsText(rules.slice(0, MAX_LISTED), language), ...patterns);
  return NOTICES(language).severalPending(`mo ${kind} ${first}`, list);
}

export async function decide(event: HookEvent, kind: Answer, named: Question | undefined): Promise<string> {
  const { scope, deadline } = event;
  // A reply that speaks of a rule has asked something, even if Stop could not read it or was not recording.
  const last = named ? undefined : await lastTurn(event).catch(() => undefined);
  const since = last && /mo remember/i.test(last.turn.reply) ? last.start.offset : undefined;
  const meant = named ?? await withMemory(scope, async (memory) => {
    const question = await openQuestion(memory, event, since);
    // A cost is agreed to at once or not at all.
    return question === "learn" ? openQuestion(memory, event, last?.start.offset) : question;
  }, { deadline });
  if (!meant) return listPending(event, kind);
  if (meant === "learn") return kind === "show" ? askToLearn(event) : decideToLearn(event, kind === "yes");
  return typeof meant === "number" ? decidePattern(event, kind, meant, !named) : decideRules(event, kind, meant);
}

async function proposeWords(event: HookEvent, memory: ProjectMemory, turn: Invocation): Promise<string> {
  const text = ruleFrom(withoutPastes(turn.prompt));
  const id = await propose(memory, { text, quotes: [quoteOf(turn, text)] });
  await ask(memory, event, [id]);
  return ruleQuestion([{ id, text, kind: "said", quotes: [] }], languageOf(text));
}

/** Proposes the turn before as a workflow, or if it asked for no work, its words as a rule. */
export async function rememberLast(event: HookEvent): Promise<string> {
  const { scope, transcript, deadline } = event;
  const policy = readPolicy(scope.home);
  if (!isRecording(scope.project, policy, event.cwd)) throw new Refusal((say) => say.notRecording);
  if (!exists(transcript)) throw new Refusal((say) => say.noTranscript);
  const view = await transact(scope.home, async (transaction) => {
    const options = {
      ...policy,
      transcript,
      projectId: scope.project.id,
      root: scope.project.root,
      deadline,
      rememberLast: true,
    };
    const { recorder, pattern, last } = await catchUp(transaction, options);
    recorder.save();
    const stored = last && !pattern && await recorder.memory.turn(last.id);
    if (stored && !stored.invocation.matched) return proposeWords(event, recorder.memory, stored.invocation);
    if (!pattern) throw new Refusal((say) => say.noWork);
    const view = viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), viewContext(scope));
    const { workflow } = view;
    if (workflow) throw new Refusal((say) => say.alreadyWorkflow(workflow));
    recorder.store({ ...pattern, announced: pattern.count });
    await ask(recorder.memory, event, pattern.id);
    return view;
  }, { deadline });
  if (typeof view === "string") return view;
  await updateVerdicts(scope, [view.pattern], { deadline });
  return announcementText({ ...view, family: view.pattern.verdict?.name ?? view.family });
}
