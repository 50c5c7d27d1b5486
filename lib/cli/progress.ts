import { surroundings } from "../system/surroundings.ts";
import { formatDuration } from "../text/duration.ts";
import { untilInterrupted } from "./interruption.ts";
import { showProgress } from "./output.ts";

/** Waits for a model. A terminal shows for how long, and Ctrl-C aborts the signal. */
export async function waitForModel<T>(activity: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const start = surroundings.now();
  const show = (): void => showProgress(`${activity}… ${formatDuration(surroundings.now() - start)}`);
  show();
  const timer = setInterval(show, 500);
  try {
    return await untilInterrupted(work);
  } finally {
    clearInterval(timer);
    showProgress("");
  }
}
