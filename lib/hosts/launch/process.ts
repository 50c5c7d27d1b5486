import { forwardAbort } from "../../system/abort.ts";
import { asObject, type JsonObject, parseJson } from "../../system/json.ts";
import { type ProcessResult, runProcess } from "../../system/process.ts";
import type { Environment } from "../../system/surroundings.ts";
import type { ModelConfig } from "../host.ts";
import type { Failure, LaunchRequest } from "../launch.ts";

/** A request with its defaults filled in, its prompt tagged, and the environment that the host is to get. */
export interface Job extends LaunchRequest {
  env: Environment;
  config: ModelConfig;
  /** Whether the settings in `cwd` may be used. */
  trusted: boolean;
  timeoutMs: number;
  patienceMs: number;
}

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
  let givenUp: Failure | undefined;
  const giveUp = (failure: Failure): void => {
    if (!stop.signal.aborted) givenUp = failure;
    stop.abort();
  };
  const unlink = forwardAbort(job.signal, stop);
  try {
    const result = await runProcess(words, {
      cwd: job.cwd,
      env: job.env,
      stdin: job.prompt,
      pidFolder: job.pidFolder,
      timeoutMs: job.timeoutMs,
      signal: stop.signal,
      // On SIGINT both hosts save the conversation, and Claude Code still says what it cost.
      stopSignal: "SIGINT",
      captureLimit: 20_000,
      onLine: (line, stream) => stream === "stdout" && listener.onEvent(asObject(parseJson(line)), giveUp),
    });
    return { ...result, givenUp };
  } finally {
    unlink();
  }
}
