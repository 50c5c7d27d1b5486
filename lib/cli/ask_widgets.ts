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

/** The positions of the items that are left ticked. The library's own list would print them all again as it closes. */
export function checklist(message: string, items: Tickable[]): Promise<number[] | symbol | undefined> {
  return new MultiSelectPrompt({
    options: items.map((item, value) => ({ ...item, value })),
    initialValues: items.flatMap(({ isTicked }, at) => isTicked ? at : []),
    render() {
      const { options, cursor, state, value: ticked = [] } = this;
      const title = `\n${symbol(state)}${wrap(message, "   ").slice(1)}`;
      if (state === "submit" || state === "cancel") return title;
      const keys = `${ticked.length} of ${items.length} ticked. ↑/↓ moves, Space ticks, Enter confirms.`;
      const rows = limitOptions({
        options,
        cursor,
        rowPadding: title.split("\n").length + 2,
        style: ({ label, notes = [], value }, isActive) => {
          const box = ticked.includes(value) ? S_CHECKBOX_SELECTED : S_CHECKBOX_INACTIVE;
          const line = wrap(label, ` ${isActive ? ">" : " "} ${box} `);
          return [isActive ? styled(line, "cyan") : line, ...notes.map((note) => styled(wrap(note, "       "), "dim"))]
            .join("\n");
        },
      });
      return [title, ...rows, styled(wrap(keys, "   "), "dim")].join("\n");
    },
  }).prompt();
}
