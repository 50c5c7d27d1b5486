// Prompts that are addressed to mo itself. All but `mo use` are answered here, with no model call.
import { draftOf } from "../lib/drafts/draft.ts";
import { previewText } from "../lib/drafts/preview.ts";
import { acceptDraft, loadProposal, loadReady } from "../lib/drafts/proposals.ts";
import { updateVerdicts } from "../lib/drafts/verdicts.ts";
import { type ProjectMemory, transact, withMemory } from "../lib/memory/mod.ts";
import { catchUp } from "../lib/patterns/catch_up.ts";
import { decline } from "../lib/patterns/decisions.ts";
import { declineCount } from "../lib/patterns/status.ts";
import { RECENT_TURNS, viewContext, viewOf } from "../lib/patterns/view.ts";
import { isRecording, readPolicy } from "../lib/projects/policy.ts";
import { describeError, UserError } from "../lib/system/errors.ts";
import { exists } from "../lib/system/files.ts";
import { writeLog } from "../lib/system/log.ts";
import type { Language } from "../lib/text/language.ts";
import { redact } from "../lib/text/redact.ts";
import type { TypedCommand } from "../lib/turns/directives.ts";
import { indexEntry } from "../lib/workflow/index/entry.ts";
import { findWorkflow, loadLibrary, untoldChange } from "../lib/workflow/library.ts";
import { addRule, describeAddition } from "../lib/workflow/rules.ts";
import { announcementText } from "./announcement.ts";
import { lastWorkflow, noteWorkflow } from "./conversation_notes.ts";
import { translateError } from "./error_wording.ts";
import { type HookEvent, type HookReply, lines } from "./event.ts";
import { libraryNotices, offer } from "./offer.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES, type Notices } from "./wording.ts";

const MAX_LISTED = 10;

/** A command that cannot be carried out. It is put into words once the user's language is known. */
class Refusal extends Error {
  constructor(readonly words: (say: Notices) => string) {
    super(words(NOTICES("en")));
  }
}

/** The pattern last shown in this conversation, else the only one that is ready. */
async function intendedPattern({ scope, sessionId, deadline }: HookEvent, kind: string): Promise<number> {
  const shown = await withMemory(scope, (memory) => memory.shown(sessionId), { deadline });
  if (shown) return shown.pattern;
  const ready = await loadReady(scope, { deadline });
  if (ready.length === 1 && ready[0]) return ready[0].pattern.id;
  if (ready.length === 0) throw new Refusal((say) => say.noneReady);
  const list = ready.slice(0, MAX_LISTED).map(({ pattern, family, count }) =>
    `\n  ${pattern.id}  ${family} (${count}×)`
  );
  throw new Refusal((say) => say.severalReady(`mo ${kind} ${ready[0]?.pattern.id}`, list.join("")));
}

/** Sets the pattern that a bare `mo yes` means from now on. */
async function pointAt(memory: ProjectMemory, { sessionId }: HookEvent, pattern: number): Promise<void> {
  memory.setShown(sessionId, { ...await memory.shown(sessionId), pattern });
}

async function decide(event: HookEvent, kind: "yes" | "no" | "show", named: number | undefined): Promise<string> {
  const { scope, deadline } = event;
  const proposal = await loadProposal(scope, named ?? await intendedPattern(event, kind), { deadline });
  const [{ id }, say] = [proposal.view.pattern, NOTICES(proposal.view.language)];
  await withMemory(scope, (memory) => pointAt(memory, event, id), { deadline });
  if (kind === "no") {
    return declineCount((await decline(scope, id, { deadline })).pattern) > 1 ? say.silenced(id) : say.declined(id);
  }
  const draft = draftOf(proposal);
  if (kind === "show") return `${previewText(draft, proposal)}\n\n${say.decide(id)}`;
  const { path } = await acceptDraft(draft, proposal, { deadline });
  noteWorkflow(event, draft.name);
  return say.saved(draft.name, path);
}

async function remember(event: HookEvent): Promise<string> {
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
    const { recorder, pattern } = await catchUp(transaction, options);
    if (!pattern) throw new Refusal((say) => say.noWork);
    const view = viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), viewContext(scope));
    const { workflow } = view;
    if (workflow) throw new Refusal((say) => say.alreadyWorkflow(workflow));
    recorder.store({ ...pattern, announced: pattern.count });
    recorder.save();
    await pointAt(recorder.memory, event, pattern.id);
    return view;
  }, { deadline });
  await updateVerdicts(scope, [view.pattern], { deadline });
  return announcementText({ ...view, family: view.pattern.verdict?.name ?? view.family });
}

async function use(event: HookEvent, name: string, task: string): Promise<HookReply> {
  const entry = findWorkflow(event.scope, name);
  if (!entry.trusted) throw new Refusal((say) => say.notTrusted(entry.name));
  const language = await spokenLanguage(event, task);
  const offered = await offer(event, indexEntry(entry), { chosen: true, language, task });
  const news = libraryNotices(event, untoldChange(event.scope, entry), language);
  return { ...offered, notice: lines(offered.notice, ...news) };
}

/** A rule may well start with a word that is also a workflow's name, as in "commit messages are in English". */
function addressedRule(event: HookEvent, words: string): { name: string; text: string } {
  const last = lastWorkflow(event);
  const [, first = "", colon, rest = ""] = /^([^\s:：]+)\s*([:：])?\s*([^]*)$/.exec(words) ?? [];
  const readsAsName = !last || colon || /[-_]/.test(first) || /^["“']/.test(rest);
  if (readsAsName && loadLibrary(event.scope).entries.some(({ name }) => name === first)) {
    return { name: first, text: rest };
  }
  if (last) return { name: last, text: words };
  throw new Refusal((say) => say.whichWorkflow);
}

async function rule(event: HookEvent, words: string): Promise<HookReply> {
  const { name, text } = addressedRule(event, words);
  const addition = await addRule(event.scope, name, { text });
  noteWorkflow(event, name);
  const language = await spokenLanguage(event, text);
  return { answered: true, notice: NOTICES(language).says(describeAddition(addition, language)) };
}

function explain({ scope }: HookEvent, error: unknown, language: Language): string {
  const say = NOTICES(language);
  if (error instanceof Refusal) return error.words(say);
  if (!(error instanceof UserError)) writeLog(scope.home, "hook", redact(describeError(error)));
  const translated = error instanceof UserError && error.known && translateError(error.known, language);
  return translated ? say.says(translated) : say.failed(describeError(error));
}

export async function answerTyped(event: HookEvent, typed: TypedCommand): Promise<HookReply> {
  try {
    if (typed.kind === "use") return await use(event, typed.name, typed.task);
    if (typed.kind === "rule") return await rule(event, typed.text);
    if (typed.kind === "learn") {
      return { answered: true, notice: NOTICES(await spokenLanguage(event, "")).learnInTerminal };
    }
    return { answered: true, notice: await ("id" in typed ? decide(event, typed.kind, typed.id) : remember(event)) };
  } catch (error) {
    const words = typed.kind === "use" ? typed.task : typed.kind === "rule" ? typed.text : "";
    return { answered: true, notice: explain(event, error, await spokenLanguage(event, words)) };
  }
}
