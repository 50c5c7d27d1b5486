// The costly half of the index, which a hook loads only when a file has changed.
import { acceptVersion, versionOf } from "../../projects/accepted.ts";
import { basename } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { summariseErrors } from "../problem.ts";
import { checkText, readWorkflowFile } from "../read_file.ts";
import { standingOf } from "../versions.ts";
import { type Indexed, indexEntry, type WantedFile } from "./entry.ts";

/** A file's entry in the index, or what is wrong with it. */
export function indexFile(scope: Scope, { path, source, acceptance, text: given }: WantedFile): Indexed {
  const { workflow, problems, text } = given === undefined ? readWorkflowFile(path) : checkText(given, path);
  if (!workflow) return { fault: summariseErrors(problems) };
  const { changed } = standingOf(acceptance, { text, workflow });
  try {
    if (acceptance?.versions.length === 0 && !changed) acceptVersion(scope, basename(path), text);
  } catch {
    // Where the home cannot be written, the file stays trusted by name and is migrated when it next can be.
  }
  return { entry: indexEntry({ path, source, workflow, changed }), unaccepted: changed ? versionOf(text) : "" };
}
