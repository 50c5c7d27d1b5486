import { formatColumns } from "../text/columns.ts";
import { oneLine } from "../text/printable.ts";
import type { LibraryEntry } from "./library.ts";

/** The workflows as `mo list` shows them. With `isDiscreet`, an untrusted one has no description. */
export function libraryTable(entries: LibraryEntry[], { isDiscreet = false } = {}): string {
  const rows = entries.map(({ name, source, trusted, changed, enabled, workflow }) => {
    const state = !trusted ? "untrusted" : !enabled ? "disabled" : changed ? "changed" : "on";
    return [name, source, state, isDiscreet && !trusted ? "" : oneLine(workflow.description, 80)];
  });
  return formatColumns([["NAME", "SOURCE", "STATE", "DESCRIPTION"], ...rows]);
}
