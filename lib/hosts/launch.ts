// What is asked of a headless host and what comes back, in the same terms for both.
import type { Config } from "../system/config.ts";
import type { Environment } from "../system/surroundings.ts";
import type { HostName } from "../turns/turn.ts";
import type { Cause } from "./launch/causes.ts";

/**
 * - `none`: no tools, in an empty folder. Codex cannot drop its patch tool, so there its sandbox refuses the call.
 * - `read`: Read, Glob and Grep on Claude Code, the read-only sandbox on Codex, and no MCP tools on either.
 * - `edit`: may change the project, and do what `allow` and the user's own settings permit.
 */
export type Access = "none" | "read" | "edit";

/** One call to a host. It can start no sub-agents. To continue a conversation, repeat it all and add `resume`. */
export interface LaunchRequest {
  prompt: string;
  /** Not used with access `none`. */
  cwd: string;
  access: Access;
  /** `haiku`, `sonnet`, `opus`, `fable` or one of the host's own names. By default the host chooses. */
  model?: string | undefined;
  /** Permission rules as Claude Code writes them. Codex takes `Edit(FOLDER/**)`, `WebFetch` and `WebSearch`. */
  allow?: readonly string[] | undefined;
  /** An agent of the host's or the user's to act as. If there is none of that name, `role` stands in for it. */
  agent?: string | undefined;
  /** Standing instructions, added to the host's own. */
  role?: string | undefined;
  /** The `session` of an earlier result. */
  resume?: string | undefined;
  /** Keeps the conversation out of the host's history. It then cannot be resumed. */
  ephemeral?: boolean | undefined;
  /** Told the session's id as soon as it is known, so that it can be stored before the work is done. */
  onSession?: ((session: string) => void) | undefined;
  /** Told of each tool call as it starts, in a redacted line such as `Edit src/a.js`. */
  onToolCall?: ((call: string) => void) | undefined;
  /** 30 minutes by default. */
  timeoutMs?: number | undefined;
  /** How long a rate limit may be waited out: 90 seconds by default. */
  patienceMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /** As for `runProcess`. */
  pidFolder?: string | undefined;
  /** For this call. Only a launcher that `reportsCost` can hold it. */
  maxCostUsd?: number | undefined;
}

export type ModelConfig = Pick<Config, "codex_models">;

/** A request with its defaults filled in, its prompt tagged, and the environment that the host is to get. */
export interface Job extends LaunchRequest {
  env: Environment;
  config: ModelConfig;
  /** Whether the settings in `cwd` may be used. */
  trusted: boolean;
  timeoutMs: number;
  patienceMs: number;
}

/** Tokens. `input` includes those read from a cache, which `cachedInput` counts again. */
export interface Usage {
  input: number;
  cachedInput: number;
  output: number;
}

export const NO_USAGE: Usage = { input: 0, cachedInput: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return { input: a.input + b.input, cachedInput: a.cachedInput + b.cachedInput, output: a.output + b.output };
}

export interface Models {
  /** The name that the host was given, if any. */
  requested?: string | undefined;
  /** The model that the host set out to use, where it says. */
  resolved?: string | undefined;
  /** Codex names the answering model only when its server switched to another. */
  answered: string[] | "not verified";
}

/** Something that the model tried and was not permitted to do. */
export interface Denial {
  tool: string;
  /** The command, path or address. */
  target: string;
  /** The `--allow` rules that would permit it: none if a hook, a deny rule or the request's access forbade it. */
  allow: string[];
}

export type FailureCause = Cause | "denied";

export interface Failure {
  cause: FailureCause;
  /** One line: what happened, then what to do about it. */
  message: string;
}

/** What is known of a call, however it ended. */
export interface LaunchFacts {
  /** The model's last message, verbatim. After a failure it is the last one seen, if any. */
  text: string;
  session: string | undefined;
  /** Of this call alone, also when it resumed a session. */
  usage: Usage;
  costUsd: number | undefined;
  models: Models;
  /** A call with denials is still `ok` if the model answered. `deniedFailure` words them for a stricter caller. */
  denials: Denial[];
}

export type LaunchResult = LaunchFacts & ({ ok: true } | { ok: false; failure: Failure });

export interface Launcher {
  host: HostName;
  /** Whether results have a `costUsd`. */
  reportsCost: boolean;
  /** Whatever goes wrong with the host comes back as a failure; nothing is thrown for it. */
  launch(request: LaunchRequest): Promise<LaunchResult>;
}
