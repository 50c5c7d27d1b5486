import { languageOf } from "../../text/language.ts";
import { assertInside } from "../containment.ts";
import { statusOf, stepsThatAre } from "../engine/state.ts";
import type { Run } from "../run.ts";
import { notePath, removeNote, writeNote } from "./unfinished.ts";

function pathFor({ scope, files, state: { setup: { session } } }: Run): string | undefined {
  const path = session && notePath(files.folder, files.id, session);
  if (path) assertInside(scope.project.root, path);
  return path;
}

/** Stops the hooks from mentioning the run to the conversation that it belongs to. */
export function dropNote(run: Run): void {
  const path = pathFor(run);
  if (path) removeNote(path);
}

/** Tells the hooks where the run stands. */
export function keepNote(run: Run): void {
  const { files, state } = run;
  const path = pathFor(run);
  if (!path || state.end) return dropNote(run);
  const { name, description } = state.setup.workflow;
  const pending = stepsThatAre(state, "pending").filter((id) => !state.graph.fallbacks.includes(id));
  writeNote(path, {
    run: files.id,
    workflow: name,
    left: [...state.active, ...pending],
    waiting: statusOf(state) === "waiting",
    language: languageOf(state.task || description),
    told: false,
    reminded: false,
  });
}
