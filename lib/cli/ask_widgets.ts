// Loaded only when a question is asked: the packages are slow to start, and need more of the runtime than the rest.
import { MultiSelectPrompt, wrapTextWithPrefix } from "@clack/core";
import { S_CHECKBOX_INACTIVE, S_CHECKBOX_SELECTED, symbol } from "@clack/prompts";
import { displayWidth } from "../text/columns.ts";
import { screenSize, styled } from "./output.ts";

export { confirm, isCancel, select, text } from "@clack/prompts";

const FOOTER_ROWS = 2;

/** The text broken to the terminal's width. `first` starts its first line, and as many spaces start the others. */
export function wrap(text: string, first = ""): string {
  return wrapTextWithPrefix(undefined, text, " ".repeat(displayWidth(first)), first).replace(/ +$/gm, "");
}

export interface Tickable {
  label: string;
  notes?: string[];
  isTicked: boolean;
}

function itemText({ label, notes = [], isTicked }: Tickable, isActive = false): string {
  const line = wrap(label, ` ${isActive ? ">" : " "} ${isTicked ? S_CHECKBOX_SELECTED : S_CHECKBOX_INACTIVE} `);
  const lines = notes.map((note) => styled(wrap(note, "       "), "dim"));
  return [isActive ? styled(line, "cyan") : line, ...lines].join("\n");
}

const heightOf = (text: string): number => text.split("\n").length;

/** The page of each item, counted from 1, if a page has so many rows. */
function pagesOf(items: Tickable[], rows: number): number[] {
  let [page, left] = [0, 0];
  return items.map((item) => {
    const height = heightOf(itemText(item));
    if (height > left) [page, left] = [page + 1, rows];
    left -= height;
    return page;
  });
}

/**
 * The positions of the items that are left ticked. Enter turns the page until every item has been shown. The library's
 * own list would confirm them unseen, and print them all again as it closes.
 */
export function checklist(message: string, items: Tickable[]): Promise<number[] | symbol | undefined> {
  const unseen = new Set(items.keys());
  const prompt: MultiSelectPrompt<Tickable & { value: number }> = new MultiSelectPrompt({
    options: items.map((item, value) => ({ ...item, value })),
    initialValues: items.flatMap(({ isTicked }, at) => isTicked ? at : []),
    validate() {
      if (unseen.size === 0) return undefined;
      prompt.cursor = Math.min(...unseen);
      return "There is another page.";
    },
    render() {
      const { options, cursor, state, value: ticked = [] } = this;
      const title = `\n${symbol(state === "error" ? "active" : state)}${wrap(message, "   ").slice(1)}`;
      if (state === "submit" || state === "cancel") return title;
      const pages = pagesOf(items, screenSize().rows - heightOf(title) - FOOTER_ROWS);
      const shown = options.filter(({ value }) => pages[value] === pages[cursor]);
      for (const { value } of shown) unseen.delete(value);
      const rows = shown.map((item) =>
        itemText({ ...item, isTicked: ticked.includes(item.value) }, item.value === cursor)
      );
      const footer = [
        pages.at(-1) !== 1 && `Page ${pages[cursor]} of ${pages.at(-1)}.`,
        `${ticked.length} of ${items.length} ticked.`,
        `↑/↓ moves, Space ticks, Enter ${unseen.size > 0 ? "shows more" : "confirms"}.`,
      ];
      return [title, ...rows, styled(wrap(footer.filter(Boolean).join(" "), "   "), "dim")].join("\n");
    },
  });
  return prompt.prompt();
}
