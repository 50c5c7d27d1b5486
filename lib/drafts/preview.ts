// What a person sees before deciding on a draft.
import type { Rule } from "../memory/mod.ts";
import { switchesCheckOff } from "../checks/waivers.ts";
import { byFrequency } from "../patterns/majority.ts";
import { basename } from "../system/path.ts";
import { formatColumns } from "../text/columns.ts";
import { unifiedDiff } from "../text/diff.ts";
import type { Language } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import { briefSignature } from "../turns/signature.ts";
import { drawWorkflow } from "../workflow/drawing.ts";
import { indexEntry } from "../workflow/index/entry.ts";
import { matchPrompt } from "../workflow/matching/matcher.ts";
import { checkedWorkflow, type Draft, type Proposal } from "./draft.ts";
import { TEXT } from "./wording.ts";

const SHOWN = 6;

/** How a draft would have fared on the project's past prompts. */
export interface BackTest {
  /** Of the routine's own prompts, how many there are and which would have matched. */
  ownCount: number;
  own: string[];
  /** Prompts for other work that would have matched. */
  others: string[];
  /** Workflows that the routine's prompts already bring up. */
  overlaps: { name: string; isStarter: boolean; prompts: number }[];
}

export function backTest(draft: Draft, { view, others, library, saved }: Proposal): BackTest {
  const entries = [indexEntry({ workflow: checkedWorkflow(draft), path: draft.path, source: "project" })];
  const matches = (prompt: string): boolean => matchPrompt(prompt, entries).best !== undefined;
  const own = view.invocations.map(({ prompt }) => prompt).filter(Boolean).slice(-100);
  const rivals = byFrequency(own.flatMap((prompt) => matchPrompt(prompt, library).best?.entry ?? []));
  return {
    ownCount: own.length,
    own: own.filter(matches),
    others: others.flatMap(({ prompt, automated }) => !automated && matches(prompt) ? prompt : []),
    overlaps: rivals.filter(([{ name }]) => name !== saved?.name).map(([{ name, source }, prompts]) => ({
      name,
      isStarter: source === "built-in",
      prompts,
    })),
  };
}

const indent = (text: string): string => text.trimEnd().replace(/^(?=.)/gm, "  ");

/** A rule, why it is one, and the words that it rests on. A quote proves only that they were said. */
export function ruleLines({ text, basis, times, quotes }: Rule, language: Language): string[] {
  const distinct = [...new Map(quotes.toReversed().map((quote) => [quote.text, quote])).values()].reverse();
  return [
    `${text} (${TEXT(language).basis[basis](times)})`,
    ...switchesCheckOff(text) ? [`  ${TEXT(language).switchesCheckOff}`] : [],
    ...distinct.slice(0, 2).map(({ date, text }) => `  ${TEXT(language).youSaid(date, oneLine(text, 160))}`),
  ];
}

/** The turns, each rule beside its evidence, the DAG, the YAML, and how it would have matched. */
export function previewText(draft: Draft, proposal: Proposal): string {
  const { view: { pattern, invocations, count, language, reason }, routine: { rules }, saved } = proposal;
  const say = TEXT(language);
  const { own, ownCount, others, overlaps } = backTest(draft, proposal);
  const turns = invocations.slice(-SHOWN).map(({ timestamp, prompt, intent, family, signature }) => [
    timestamp.slice(0, 10),
    oneLine(prompt || `${intent || family || ""} ${briefSignature(signature)}`, 100),
  ]);
  const sections = [
    [
      say.title(pattern.id, draft.name, count),
      indent(formatColumns(turns)),
      ...invocations.length > SHOWN ? [indent(say.earlier(invocations.length - SHOWN))] : [],
      ...reason ? [say.notProposed(reason)] : [],
    ],
    rules.length > 0 ? [say.rules, ...rules.flatMap((rule) => ruleLines(rule, language)).map(indent)] : [],
    [say.stepsTitle, indent(drawWorkflow({ ...checkedWorkflow(draft), rules: [] }))],
    saved
      ? [say.change(draft.path), indent(unifiedDiff(basename(draft.path), saved.text, draft.text))]
      : [say.file(draft.path), indent(draft.text)],
    [
      ...ownCount > 0 ? [say.matched(own.length, ownCount, others.length)] : [],
      ...others.slice(0, SHOWN).map((prompt) => indent(oneLine(prompt, 90))),
      ...overlaps.map(({ name, prompts, isStarter }) => say.overlap(name, prompts, isStarter)),
    ],
  ];
  return sections.map((lines) => lines.join("\n")).filter(Boolean).join("\n\n");
}
