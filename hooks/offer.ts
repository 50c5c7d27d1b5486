// What the prompt hook tells the model and the user.
import { modelCommand } from "../lib/system/model_command.ts";
import { basename } from "../lib/system/path.ts";
import type { Language } from "../lib/text/language.ts";
import { defused, oneLine, revealed } from "../lib/text/printable.ts";
import { type IndexEntry, type IndexNotice, markNoticed } from "../lib/workflow/index/load.ts";
import type { HookEvent, HookReply } from "./event.ts";
import type { OfferRequest } from "./offer_text.ts";
import { NOTICES } from "./wording.ts";

const MAX_LISTED = 10;

/** Puts a workflow before the model, and keeps the task in case a run is started for it. */
export async function offer(event: HookEvent, entry: IndexEntry, request: OfferRequest): Promise<HookReply> {
  const context = await (await import("./offer_text.ts")).textOfOffer(event, entry, request);
  if (!context) return {};
  (await import("./run_preparation.ts")).prepareRun(event, entry, request.task);
  return { context, notice: NOTICES(request.language)[request.chosen ? "using" : "matched"](entry.name) };
}

/** The workflows marked `always`, which are listed and never started. */
export function alwaysAvailable(event: HookEvent, entries: IndexEntry[]): string | undefined {
  if (entries.length === 0) return undefined;
  const list = entries.slice(0, MAX_LISTED).map(({ name, description }) => `${name} (${oneLine(description, 100)})`);
  const start = `${modelCommand(event.scope.home)} step start NAME`;
  return `mo: workflows available if needed: ${defused(list.join("; "))}. To start one: ${start}`;
}

export const SUB_TASK_ADVICE =
  "mo: this request has several parts. List them first, and do those that do not depend on each other in parallel.";

function namesOf(files: IndexNotice[]): string {
  const names = files.slice(0, MAX_LISTED).map(({ path }) => oneLine(revealed(basename(path)), 60));
  return names.join(", ") + (files.length > MAX_LISTED ? ` +${files.length - MAX_LISTED}` : "");
}

/**
 * Tells of these files, once: a line for each broken one, one for the untrusted and one for the changed. Where that
 * cannot be remembered, only a change is worth a line on every prompt.
 */
export function libraryNotices(event: HookEvent, notices: IndexNotice[], language: Language): string[] {
  const say = NOTICES(language);
  const mayTellAll = !event.attended || markNoticed(event.scope, notices);
  const ofKind = (wanted: IndexNotice["kind"]): IndexNotice[] =>
    mayTellAll || wanted === "changed" ? notices.filter(({ kind }) => kind === wanted) : [];
  return [
    ...ofKind("broken").slice(0, MAX_LISTED).map(({ path, detail }) => say.broken(path, oneLine(detail, 200))),
    ...(["untrusted", "changed"] as const).flatMap((kind) =>
      ofKind(kind).length ? say[kind](namesOf(ofKind(kind))) : []
    ),
  ];
}
