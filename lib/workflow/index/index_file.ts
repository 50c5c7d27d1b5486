// The costly half of the index, which a hook loads only when a file has changed.
import type { Source } from "../folders.ts";
import { indexEntry } from "./entry.ts";
import type { Indexed } from "./cache.ts";
import { summariseErrors } from "../problem.ts";
import { checkText, readWorkflowFile } from "../read_file.ts";

/** A file's entry in the index, or what is wrong with it. A built-in one brings its text. */
export function indexFile(path: string, source: Source, text?: string): Indexed {
  const { workflow, problems } = text === undefined ? readWorkflowFile(path) : checkText(text, path);
  return workflow ? { entry: indexEntry({ path, source, workflow }) } : { fault: summariseErrors(problems) };
}
