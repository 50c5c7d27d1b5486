import { isWindows } from "../system/path.ts";

const STOP_SIGNALS: Deno.Signal[] = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];

/** Children have a session of their own, so Ctrl-C reaches only mo, which passes it on as an abort. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const signal of STOP_SIGNALS) Deno.addSignalListener(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of STOP_SIGNALS) Deno.removeSignalListener(signal, abort);
  }
}
