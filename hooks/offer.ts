// What the prompt hook tells the model and the user.
import { modelCommand, quoteForModel } from "../lib/system/model_command.ts";
import { basename } from "../lib/system/path.ts";
import type { Language } from "../lib/text/language.ts";
import { oneLine, revealed } from "../lib/text/printable.ts";
import { offerTag } from "../lib/turns/tags.ts";
import { type IndexEntry, type IndexNotice, markNoticed } from "../lib/workflow/index/load.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { NOTICES } from "./wording.ts";

const MAX_LISTED = 10;

function startCommand({ scope }: HookEvent, name: string): string {
  return `${modelCommand(scope.home)} step start ${quoteForModel(name)}`;
}

/** Puts a workflow before the model, and keeps `task` for its run. `chosen` means that the user named it. */
export async function offer(
  event: HookEvent,
  entry: IndexEntry,
  { chosen, language, task }: { chosen: boolean; language: Language; task: string },
): Promise<HookReply> {
  (await import("./run_preparation.ts")).prepareRun(event, entry.name, task);
  const context = [
    offerTag({ workflow: entry.name, own: entry.source !== "built-in" }),
    `${chosen ? "The user chose" : "This request matches"} the workflow "${entry.name}": ${
      oneLine(entry.description, 300)
    }`,
    `Steps: ${entry.outline}`,
    `To follow it, run this first and do what it prints: ${startCommand(event, entry.name)}`,
    ...chosen ? [] : ["If it does not fit the request, ignore it and say nothing about it."],
    "</mo>",
  ].join("\n");
  return { context, notice: NOTICES(language)[chosen ? "using" : "matched"](entry.name) };
}

/** The workflows marked `always`, which are listed and never started. */
export function alwaysAvailable(event: HookEvent, entries: IndexEntry[]): string | undefined {
  if (entries.length === 0) return undefined;
  const list = entries.slice(0, MAX_LISTED).map(({ name, description }) => `${name} (${oneLine(description, 100)})`);
  return `mo: workflows available if needed: ${list.join("; ")}. To start one: ${startCommand(event, "NAME")}`;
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
