// Loaded only when a question is asked: the packages are slow to start, and need more of the runtime than the rest.
import { MultiSelectPrompt, wrapTextWithPrefix } from "@clack/core";
import { limitOptions, S_CHECKBOX_INACTIVE, S_CHECKBOX_SELECTED, symbol } from "@clack/prompts";
import { displayWidth } from "../text/columns.ts";
import { styled } from "./output.ts";

export { confirm, isCancel, select, text } from "@clack/prompts";

/** The text broken to the terminal's width. `first` starts its first line, and as many spaces start the others. */
export function wrap(text: string, first = ""): string {
  return wrapTextWithPrefix(undefined, text, " ".repeat(displayWidth(first)), first).replace(/ +$/gm, "");
}

export interface Tickable {
  label: string;
  notes?: string[];
  isTicked: boolean;
}

/**
 * The positions of the items that are left ticked. Enter goes to a ticked item that has not been on the screen, if
 * there is one. The library's own list would confirm it unseen, and print every item again as it closes.
 */
export function checklist(message: string, items: Tickable[]): Promise<number[] | symbol | undefined> {
  const seen = new Set<number>();
  const unseenOf = (ticked: number[] = []): number[] => ticked.filter((at) => !seen.has(at));
  const prompt: MultiSelectPrompt<Tickable & { value: number }> = new MultiSelectPrompt({
    options: items.map((item, value) => ({ ...item, value })),
    initialValues: items.flatMap(({ isTicked }, at) => isTicked ? at : []),
    validate(ticked) {
      const unseen = unseenOf(ticked);
      if (unseen.length === 0) return undefined;
      prompt.cursor = Math.min(...unseen);
      return "unseen";
    },
    render() {
      const { options, cursor, state, value: ticked = [] } = this;
      const title = `\n${symbol(state)}${wrap(message, "   ").slice(1)}`;
      if (state === "submit" || state === "cancel") return title;
      const texts = options.map(({ label, notes = [], value }) => {
        const box = ticked.includes(value) ? S_CHECKBOX_SELECTED : S_CHECKBOX_INACTIVE;
        const line = wrap(label, ` ${value === cursor ? ">" : " "} ${box} `);
        const lines = notes.map((note) => styled(wrap(note, "       "), "dim"));
        return [value === cursor ? styled(line, "cyan") : line, ...lines].join("\n");
      });
      const rowPadding = title.split("\n").length + 2;
      const rows = limitOptions({ options: texts, cursor, rowPadding, style: (text) => text }).join("\n");
      texts.forEach((text, at) => (at === cursor || rows.includes(text)) && seen.add(at));
      const enter = unseenOf(ticked).length > 0 ? "shows more" : "confirms";
      const keys = `${ticked.length} of ${items.length} ticked. ↑/↓ moves, Space ticks, Enter ${enter}.`;
      return [title, rows, styled(wrap(keys, "   "), "dim")].join("\n");
    },
  });
  return prompt.prompt();
}
