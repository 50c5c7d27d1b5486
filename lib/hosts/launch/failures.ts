import type { ProcessResult } from "../../system/process.ts";
import { oneLine } from "../../text/printable.ts";
import { causeOf } from "../../turns/outcome.ts";
import type { HostName } from "../../turns/turn.ts";
import { type Denial, type Failure, type LaunchFacts, type LaunchResult, NO_USAGE } from "../launch.ts";
import { PROFILES } from "../profiles.ts";
import { type Cause, causesFor } from "./causes.ts";

/** `detail` is the host's own account of it. */
export function failureOf(host: HostName, cause: Cause, detail = ""): Failure {
  const [problem, remedy] = causesFor(host, PROFILES[host].title, PROFILES[host].loginCommand)[cause];
  const said = oneLine(detail, 300).replace(/\.$/, "");
  return { cause, message: `${problem}${said && `: ${said}`}. ${remedy}` };
}

/** Words one or more denials as a failure, naming the `--allow` flags that would help. */
export function deniedFailure(denials: Denial[]): Failure {
  const tried = [...new Set(denials.map(({ tool, target }) => oneLine(`${tool} ${target}`, 100)))];
  const more = tried.length > 3 ? `, and ${tried.length - 3} more` : "";
  const flags = [...new Set(denials.flatMap(({ allow }) => allow))]
    .map((rule) => `--allow '${oneLine(rule, 500).replaceAll("'", "'\\''")}'`);
  const remedy = flags.length > 0
    ? `To permit it, add ${flags.join(" ")}.`
    : "No --allow rule lifts this: do it yourself, or change the task or the host's own settings.";
  return { cause: "denied", message: `Permission was denied for ${tried.slice(0, 3).join(", ")}${more}. ${remedy}` };
}

/** What an HTTP status from the model's service means. */
export function causeOfStatus(status: number): "not-logged-in" | "rate-limit" | "overloaded" | "rejected" {
  if (status === 401) return "not-logged-in";
  if (status === 429) return "rate-limit";
  return status >= 500 ? "overloaded" : "rejected";
}

/** The failure of a host process that did not start or that mo ended. */
export function interruption(host: HostName, { ending }: ProcessResult): Failure | undefined {
  if (ending.kind === "not-started") return failureOf(host, "missing-host", ending.reason);
  return ending.kind === "exited" ? undefined : failureOf(host, ending.kind);
}

/** The failure of a host process that exited with no account of its turn. */
export function unexplainedExit(host: HostName, { ending, stderr }: ProcessResult): Failure {
  const code = ending.kind === "exited" ? ending.code : 0;
  if (code === 130 || code === 143) return failureOf(host, "cancelled");
  const detail = causeOf(stderr) ?? stderr.trim().split("\n").at(-1);
  const refusedFlag = /unknown option|unexpected argument|unknown configuration field .* for -c/.test(stderr);
  return failureOf(host, refusedFlag ? "outdated-host" : "crashed", detail || `exit code ${code}`);
}

/** The result of a call, which without an answer is a failure even if the host saw none. */
export function conclude(host: HostName, facts: LaunchFacts, failure: Failure | undefined): LaunchResult {
  if (failure) return { ...facts, ok: false, failure };
  if (facts.text.trim()) return { ...facts, ok: true };
  const silence = facts.denials.length > 0 ? deniedFailure(facts.denials) : failureOf(host, "empty-answer");
  return { ...facts, ok: false, failure: silence };
}

/** The result of a call that never reached a model. */
export function unlaunched(failure: Failure, requested: string | undefined): LaunchResult {
  const models = { requested, resolved: undefined, answered: "not verified" as const };
  return { ok: false, failure, text: "", session: undefined, usage: NO_USAGE, costUsd: undefined, models, denials: [] };
}
