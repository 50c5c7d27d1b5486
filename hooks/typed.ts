// Prompts that are addressed to mo itself. All but `mo use` are answered here, with no model call.
import { type ProjectMemory, transact } from "../lib/memory/mod.ts";
import { catchUp } from "../lib/patterns/catch_up.ts";
import { decline } from "../lib/patterns/decisions.ts";
import { draftOf } from "../lib/patterns/draft/draft.ts";
import { previewText } from "../lib/patterns/draft/preview.ts";
import { isRecording, readPolicy } from "../lib/patterns/intake.ts";
import { acceptDraft, loadDraftSource, viewContext, withMemory } from "../lib/patterns/proposal.ts";
import { declineCount } from "../lib/patterns/status.ts";
import { readyViews, RECENT_TURNS, viewOf } from "../lib/patterns/view.ts";
import { describeError, UserError } from "../lib/system/errors.ts";
import { exists } from "../lib/system/files.ts";
import { writeLog } from "../lib/system/log.ts";
import { redact } from "../lib/text/redact.ts";
import { wording } from "../lib/text/wording.ts";
import type { TypedCommand } from "../lib/turns/directives.ts";
import { indexEntry } from "../lib/workflow/index/entry.ts";
import { findWorkflow, loadLibrary, untoldChange } from "../lib/workflow/library.ts";
import { addRule, describeAddition } from "../lib/workflow/rules.ts";
import { announcementText } from "./announcement.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { lastWorkflow, noteWorkflow } from "./last_workflow.ts";
import { libraryNotices, offer } from "./offer.ts";
import { spokenLanguage } from "./spoken_language.ts";

const MAX_LISTED = 10;

const TEXT = wording({
  decide: (id: number) => `Type "mo yes ${id}" to save it, or "mo no ${id}" to decline.`,
  saved: (name: string, path: string) =>
    `mo: saved the workflow ${name} as ${path}\nIt will be offered when you next ask for this. Edit the file as you like.`,
  declined: (id: number) => `mo: declined pattern ${id}. It starts counting again from nothing.`,
  silenced: (id: number) =>
    `mo: declined pattern ${id} again, so it will stay silent. \`mo patterns restore ${id}\` brings it back.`,
}, {
  decide: (id: number) => `输入 "mo yes ${id}" 保存，或 "mo no ${id}" 拒绝。`,
  saved: (name: string, path: string) =>
    `mo：已保存工作流 ${name}：${path}\n下次提出同类请求时会自动匹配。文件可以随意修改。`,
  declined: (id: number) => `mo：已拒绝模式 ${id}，将从零重新计数。`,
  silenced: (id: number) => `mo：再次拒绝了模式 ${id}，以后不再提示。可用 \`mo patterns restore ${id}\` 恢复。`,
});

/** The pattern last shown in this conversation, else the only one that is ready. */
function intendedPattern({ scope, sessionId, deadline }: HookEvent, kind: string): Promise<number> {
  return withMemory(scope, async (memory) => {
    const shown = await memory.shown(sessionId);
    if (shown) return shown.pattern;
    const ready = await readyViews(memory, viewContext(scope));
    if (ready.length === 1 && ready[0]) return ready[0].pattern.id;
    if (ready.length === 0) {
      throw new UserError("No pattern is ready in this project", {
        remedy: 'Type "mo remember" to keep what you just did.',
        chinese: '本项目还没有可保存的模式。输入 "mo remember" 可以记下刚才做的事。',
      });
    }
    const list = ready.slice(0, MAX_LISTED).map(({ pattern, family, count }) =>
      `\n  ${pattern.id}  ${family} (${count}×)`
    );
    throw new UserError("Several patterns are ready", {
      remedy: `Say which, as in "mo ${kind} ${ready[0]?.pattern.id}":${list.join("")}`,
      chinese: `有多个模式可选。请指明编号，例如 "mo ${kind} ${ready[0]?.pattern.id}"：${list.join("")}`,
    });
  }, { deadline });
}

/** Sets the pattern that a bare `mo yes` means from now on. */
async function pointAt(memory: ProjectMemory, { sessionId }: HookEvent, pattern: number): Promise<void> {
  memory.setShown(sessionId, { ...await memory.shown(sessionId), pattern });
}

async function decide(event: HookEvent, kind: "yes" | "no" | "show", named: number | undefined): Promise<string> {
  const { scope, deadline } = event;
  const source = await loadDraftSource(scope, named ?? await intendedPattern(event, kind), { deadline });
  const [{ id }, say] = [source.view.pattern, TEXT(source.view.language)];
  await withMemory(scope, (memory) => pointAt(memory, event, id), { deadline });
  if (kind === "no") {
    return declineCount((await decline(scope, id, { deadline })).pattern) > 1 ? say.silenced(id) : say.declined(id);
  }
  const draft = draftOf(source);
  if (kind === "show") return `${previewText(draft, source)}\n\n${say.decide(id)}`;
  const { path } = await acceptDraft(draft, source, { deadline });
  noteWorkflow(event, String(draft.file.name));
  return say.saved(String(draft.file.name), path);
}

function remember(event: HookEvent): Promise<string> {
  const { scope, transcript, deadline } = event;
  const policy = readPolicy(scope.home);
  const nothing = (why: string, remedy: string, chinese: string): UserError =>
    new UserError(`Nothing to remember: ${why}`, { remedy, chinese: `没有可记的内容：${chinese}` });
  if (!isRecording(scope.project, policy)) {
    throw nothing(
      "recording is off here",
      "See `mo pause --help` and `mo config`.",
      "这里已停止记录。详见 `mo pause --help` 和 `mo config`。",
    );
  }
  const doFirst = 'Do the task first, then type "mo remember".';
  const doFirstInChinese = '请先完成任务，再输入 "mo remember"。';
  if (!exists(transcript)) {
    throw nothing(
      "this conversation has no earlier turn on disk",
      doFirst,
      `磁盘上还没有这次对话的记录。${doFirstInChinese}`,
    );
  }
  return transact(scope.home, async (transaction) => {
    const options = { ...policy, transcript, projectId: scope.project.id, deadline, rememberLast: true };
    const { recorder, pattern } = await catchUp(transaction, options);
    if (!pattern) {
      const chinese = `上一轮没有调用工具，或者已被跳过。${doFirstInChinese}`;
      throw nothing("the turn before made no tool call of its own, or was exempt", doFirst, chinese);
    }
    const view = viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), viewContext(scope));
    if (view.workflow) {
      const chinese = `这个套路已经是工作流 ${view.workflow}。`;
      throw new UserError(`That routine is already the workflow "${view.workflow}"`, { chinese });
    }
    recorder.store({ ...pattern, announced: pattern.count });
    recorder.save();
    await pointAt(recorder.memory, event, pattern.id);
    return announcementText(view);
  }, { deadline });
}

async function use(event: HookEvent, name: string, task: string): Promise<HookReply> {
  const entry = findWorkflow(event.scope, name);
  if (entry.trusted) {
    const language = await spokenLanguage(event, task);
    const offered = await offer(event, indexEntry(entry), { chosen: true, language, task });
    const news = libraryNotices(event, untoldChange(event.scope, entry), language);
    return { ...offered, notice: [offered.notice, ...news].join("\n") };
  }
  throw new UserError(`Cannot use "${entry.name}": it is not trusted`, {
    remedy: "Read it, then run `mo trust` in a terminal.",
    chinese: `无法使用 ${entry.name}：尚未信任。请先阅读，再在终端运行 \`mo trust\`。`,
  });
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
  throw new UserError("No workflow has been offered or saved in this conversation", {
    remedy: 'Name one from `mo list`, as in "mo rule NAME: TEXT".',
    chinese: '这次对话还没有匹配或保存过工作流。请从 `mo list` 中指定一个，例如 "mo rule 名称：规则"。',
  });
}

async function rule(event: HookEvent, words: string): Promise<HookReply> {
  const { name, text } = addressedRule(event, words);
  const addition = await addRule(event.scope, name, { text });
  noteWorkflow(event, name);
  const language = await spokenLanguage(event, text);
  return { answered: true, notice: `mo: ${describeAddition(addition, language)}` };
}

export async function answerTyped(event: HookEvent, typed: TypedCommand): Promise<HookReply> {
  try {
    if (typed.kind === "use") return await use(event, typed.name, typed.task);
    if (typed.kind === "rule") return await rule(event, typed.text);
    return {
      answered: true,
      notice: await (typed.kind === "remember" ? remember(event) : decide(event, typed.kind, typed.id)),
    };
  } catch (error) {
    if (!(error instanceof UserError)) writeLog(event.scope.home, "hook", redact(describeError(error)));
    const language = await spokenLanguage(
      event,
      typed.kind === "use" ? typed.task : typed.kind === "rule" ? typed.text : "",
    );
    const chinese = error instanceof UserError && error.chinese || `没能完成：${describeError(error)}`;
    return { answered: true, notice: language !== "en" ? `mo：${chinese}` : `mo: ${describeError(error)}` };
  }
}
