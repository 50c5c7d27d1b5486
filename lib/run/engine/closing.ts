import { nodeOf } from "../../workflow/graph.ts";
import { neighboursOf, type RunState, stateOf, stepsThatAre } from "./state.ts";

/** What the answer of a settled run is made from. */
export interface Closing {
  failed: string[];
  /** The steps whose outputs it holds: after a failure the fallbacks, else the last steps that ran. */
  from: string[];
  /** Whether a model should write it from those. */
  summarise: boolean;
}

export function closingOf(run: RunState): Closing {
  const [failed, succeeded] = [stepsThatAre(run, "failed"), stepsThatAre(run, "succeeded")];
  const node = (id: string): ReturnType<typeof nodeOf> => nodeOf(run.graph, id);
  if (failed.length > 0) return { failed, from: succeeded.filter((id) => node(id).owners.length), summarise: false };
  const finals = succeeded.filter((id) =>
    !neighboursOf(run, id, "dependents").some((it) => stateOf(run, it).status === "succeeded")
  );
  const mode = run.setup.workflow.final_text_mode;
  if (mode === "synthesize") return { failed, from: succeeded, summarise: true };
  if (mode === "auto" && finals.length > 1) return { failed, from: finals, summarise: true };
  return { failed, from: finals.sort((a, b) => node(a).depth - node(b).depth).slice(-1), summarise: false };
}
