// Tells a conversation what `mo learn` found in the background.
import { rewrittenBy } from "../lib/drafts/rewrite.ts";
import { storedProposals } from "../lib/drafts/rules/proposals.ts";
import type { Pattern, ProjectMemory } from "../lib/memory/mod.ts";
import type { Recorder } from "../lib/patterns/recorder.ts";
import { acceptance } from "../lib/patterns/status.ts";
import { loadRules } from "../lib/rules/load.ts";
import { oneLine } from "../lib/text/printable.ts";
import { type LibraryEntry, loadLibrary } from "../lib/workflow/library.ts";
import { type HookEvent, lines } from "./event.ts";
import { ask, ruleQuestion } from "./question.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES, type Notices } from "./wording.ts";

const MAX_LISTED = 10;

/** A line for each routine that is still undecided, and those that can be decided in a conversation. */
async function routineLines(
  { scope }: HookEvent,
  memory: ProjectMemory,
  ids: number[],
  say: Notices["lesson"],
): Promise<{ listed: string[]; open: Pattern[] }> {
  const [listed, open]: [string[], Pattern[]] = [[], []];
  let library: LibraryEntry[] | undefined;
  for (const id of ids.slice(0, MAX_LISTED)) {
    const pattern = await memory.pattern(id);
    if (!pattern?.learned) continue;
    const [{ name, description }, workflow] = [pattern.learned, acceptance(pattern)?.workflow];
    if (workflow && !rewrittenBy(pattern, library ??= loadLibrary(scope).entries)) {
      listed.push(say.newRules(workflow));
      continue;
    }
    listed.push(
      say.routine(id, workflow ? say.better(workflow) : pattern.verdict?.name ?? name, oneLine(description, 200)),
    );
    open.push(pattern);
  }
  return { listed, open };
}

/**
 * The notice, if there is one to give. Its rules become the open question, or failing those a lone routine. An
 * unattended conversation is told, but does not count as having shown it.
 */
export async function tellLesson(event: HookEvent, recorder: Recorder, attended: boolean): Promise<string | undefined> {
  const { head, memory } = recorder;
  const { lesson } = head;
  if (!lesson) return undefined;
  if (attended) delete head.lesson;
  const language = await spokenLanguage(event, "");
  const [say, { failure, automatic }] = [NOTICES(language).lesson, lesson];
  const { listed, open } = await routineLines(event, memory, lesson.patterns, say);
  for (const pattern of attended ? open : []) recorder.store({ ...pattern, announced: pattern.count });
  const [first, second] = open;
  const all = storedProposals({ ruleRecords: await memory.ruleRecords(), rules: (await loadRules(event.scope)).rules })
    .filter(({ id }) => lesson.rules.includes(id));
  const rules = all.slice(0, MAX_LISTED);
  const isEmpty = listed.length + rules.length === 0;
  // All that it found has been decided on, or forgotten, since.
  if (isEmpty && lesson.patterns.length + lesson.rules.length > 0) return undefined;
  // A change to a saved workflow is no question until its diff has been shown.
  const isAlone = rules.length === 0 && first && !second && !acceptance(first);
  const question = isAlone ? first.id : rules.map(({ id }) => id);
  await ask(memory, event, question, { attended, announced: true });
  if (failure) return lines(say.failed(oneLine(failure, 300)), automatic === "stopped" && say.stopped);
  return lines(
    isEmpty ? say.nothing : say.found(automatic === "ran"),
    ...listed,
    first && say.decide(first.id),
    automatic === "mention" && say.mention,
    rules.length > 0 && ruleQuestion(rules, language),
    all.length > rules.length && say.moreRules(all.length - rules.length),
  );
}
