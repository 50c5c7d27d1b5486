import { closingOf } from "./engine/closing.ts";
import { stateOf } from "./engine/state.ts";
import type { RunView } from "./run.ts";

/** The answer of a settled run as it stands without a model's summary. */
export function plainResult({ state, files }: RunView): string {
  const { failed, from } = closingOf(state);
  const outputs = from.map((id) => ({ id, text: files.read(files.output(id)).trimEnd() })).filter(({ text }) => text);
  if (outputs.length === 0) return failed.map((id) => `${id} failed: ${stateOf(state, id).error}`).join("\n");
  return outputs.map(({ id, text }) => from.length > 1 ? `## ${id}\n\n${text}` : text).join("\n\n");
}
