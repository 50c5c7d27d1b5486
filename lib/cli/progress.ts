import { surroundings } from "../system/surroundings.ts";
import { formatDuration } from "../text/duration.ts";
import { untilInterrupted } from "./interruption.ts";
import { LiveArea } from "./live_area.ts";

/** Waits for a model. A terminal shows for how long, and Ctrl-C aborts the signal. */
export function waitForModel<T>(activity: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const start = surroundings.now();
  const area = new LiveArea(() => [`${activity}… ${formatDuration(surroundings.now() - start)}`]);
  return untilInterrupted(work).finally(() => area.close());
}
