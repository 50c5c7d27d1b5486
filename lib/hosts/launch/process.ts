import { asObject, type JsonObject, parseJson } from "../../system/json.ts";
import { type ProcessResult, runProcess } from "../../system/process.ts";
import type { Failure, Job } from "../launch.ts";

export interface HostRun extends ProcessResult {
  /** Set if the host was ended because of something that it reported. */
  givenUp: Failure | undefined;
}

export interface Listener {
  /** `giveUp` ends the host, for a failure that it would otherwise keep retrying. */
  onEvent(event: JsonObject, giveUp: (failure: Failure) => void): void;
}

/** Runs a host that takes its prompt on stdin and prints one JSON event a line. */
export async function runHost(words: string[], job: Job, listener: Listener): Promise<HostRun> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, job.signal ?? []].flat());
  let givenUp: Failure | undefined;
  const giveUp = (failure: Failure): void => {
    if (!signal.aborted) givenUp = failure;
    stop.abort();
  };
  const result = await runProcess(words, {
    cwd: job.cwd,
    env: job.env,
    stdin: job.prompt,
    pidFolder: job.pidFolder,
    timeoutMs: job.timeoutMs,
    signal,
    // On SIGINT both hosts save the conversation, and Claude Code still says what it cost.
    stopSignal: "SIGINT",
    captureLimit: 20_000,
    onLine: (line, stream) => stream === "stdout" && listener.onEvent(asObject(parseJson(line)), giveUp),
  });
  return { ...result, givenUp };
}
