// Prompts that are addressed to mo itself. All but `mo use` are answered here, with no model call.
import type { TypedCommand } from "../lib/turns/directives.ts";
import { indexEntry } from "../lib/workflow/index/entry.ts";
import { findWorkflow, loadLibrary, untoldChange } from "../lib/workflow/library.ts";
import { libraryTable } from "../lib/workflow/listing.ts";
import { type HookEvent, type HookReply, lines } from "./event.ts";
import { libraryNotices, offer } from "./offer.ts";
import { explain, Refusal } from "./refusal.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { decide, rememberLast } from "./typed_answers.ts";
import { askToLearn } from "./typed_learn.ts";
import { manageRules, remember, rule } from "./typed_rules.ts";
import { NOTICES } from "./wording.ts";

async function use(event: HookEvent, name: string, task: string): Promise<HookReply> {
  const entry = findWorkflow(event.scope, name);
  if (!entry.trusted) throw new Refusal((say) => say.notTrusted(entry.name));
  const language = await spokenLanguage(event, task);
  const offered = await offer(event, indexEntry(entry), { chosen: true, language, task });
  const news = libraryNotices(event, untoldChange(event.scope, entry), language);
  return { ...offered, notice: lines(offered.notice, ...news) };
}

async function noticeFor(event: HookEvent, typed: Exclude<TypedCommand, { kind: "use" }>): Promise<string> {
  switch (typed.kind) {
    case "yes":
    case "no":
    case "show":
      return decide(event, typed.kind, typed.id);
    case "remember":
      return typed.text ? remember(event, typed.text) : rememberLast(event);
    case "rule":
      return rule(event, typed.text);
    case "rules":
      return manageRules(event, typed.words);
    case "list":
      // The description of an untrusted file is kept from a model that may have to pass this on.
      return NOTICES(await spokenLanguage(event, "")).workflows(
        libraryTable(loadLibrary(event.scope).entries, { isDiscreet: true }),
      );
    case "learn":
      return askToLearn(event);
  }
}

export async function answerTyped(event: HookEvent, typed: TypedCommand): Promise<HookReply> {
  try {
    if (typed.kind === "use") return await use(event, typed.name, typed.task);
    return { answered: true, notice: await noticeFor(event, typed) };
  } catch (error) {
    const words = typed.kind === "use" ? typed.task : "text" in typed ? typed.text : "";
    return { answered: true, notice: explain(event, error, await spokenLanguage(event, words)) };
  }
}
