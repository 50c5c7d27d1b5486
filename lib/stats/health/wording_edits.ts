// Changes to a workflow's wording, and trying them on past prompts.
import type { Invocation } from "../../memory/mod.ts";
import { oneLine } from "../../text/printable.ts";
import type { YamlEdit } from "../../text/yaml_edit.ts";
import { indexEntry } from "../../workflow/index/entry.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import { matchPrompt } from "../../workflow/matching/matcher.ts";
import type { Workflow } from "../../workflow/workflow.ts";

type WordingKey = "triggers" | "examples" | "neg-keywords";

export type Rewording = Partial<Pick<Workflow, WordingKey>>;

/** A test for the prompts that would bring the workflow up, were it alone and worded so. */
export function matcherFor(entry: LibraryEntry, wording: Rewording = {}): (prompt: string) => boolean {
  const entries = [indexEntry({ ...entry, workflow: { ...entry.workflow, ...wording } })];
  return (prompt) => matchPrompt(prompt, entries).best !== undefined;
}

/** The edits that take out the items that `wording` lacks, and add its new ones at the end. */
export function wordingEdits({ workflow }: LibraryEntry, wording: Rewording): YamlEdit[] {
  return Object.entries(wording).flatMap(([key, wanted]): YamlEdit[] => {
    const items = workflow[key as WordingKey];
    const added = wanted.filter((item) => !items.includes(item));
    if (items.length === 0) return added.length > 0 ? [{ op: "set", path: [key], value: added }] : [];
    return [
      ...added.map((value, i): YamlEdit => ({ op: "insert", path: [key, items.length + i], value })),
      ...items.flatMap((item, i): YamlEdit[] => wanted.includes(item) ? [] : [{ op: "remove", path: [key, i] }])
        .reverse(),
    ];
  });
}

export function promptsOf(turns: Invocation[]): string[] {
  return turns.map(({ prompt }) => prompt).filter(Boolean);
}

/** The latest few different prompts, as evidence. */
export function latestPrompts(turns: Invocation[]): string[] {
  return [...new Set(promptsOf(turns).map((prompt) => oneLine(prompt, 100)))].slice(-3);
}
