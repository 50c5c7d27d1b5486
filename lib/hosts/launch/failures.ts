import type { ProcessResult } from "../../system/process.ts";
import { oneLine } from "../../text/printable.ts";
import type { HostName } from "../../turns/turn.ts";
import {
  type Denial,
  type Failure,
  type FailureCause,
  type LaunchFacts,
  type LaunchResult,
  NO_USAGE,
} from "../launch.ts";
import { PROFILES } from "../profiles.ts";

function wording(host: HostName): Record<Exclude<FailureCause, "denied">, [problem: string, remedy: string]> {
  const { title, loginCommand: login } = PROFILES[host];
  return {
    "missing-host": [`Cannot start ${title}`, `Install it and put \`${host}\` on PATH, or use the other host.`],
    "not-logged-in": [`${title} is not logged in`, `Run \`${login}\`, then try again.`],
    "rate-limit": [`${title} has reached a rate or usage limit`, "Try again once it has reset."],
    "overloaded": [`${title}'s service is overloaded or failing`, "Try again in a few minutes."],
    "unreachable": [`${title} cannot reach its service`, "Check the network and any proxy, then try again."],
    "rejected": [`${title}'s service refused the request`, "Check the model's name and that your account may use it."],
    "blocked-by-hook": [`A hook stopped the prompt in ${title}`, `Look at \`/hooks\` in ${title}.`],
    "budget": [`${title} reached the cost limit`, "Raise --max-cost to go on."],
    "max-turns": [`${title} reached its limit of turns`, "Split the task, or raise the limit in its settings."],
    "timeout": [`${title} did not finish in time`, "Split the task, or give it longer."],
    "cancelled": [`${title} was stopped before it finished`, "Start it again when you are ready."],
    "unknown-session": [`${title} no longer has that conversation`, "Start a new one."],
    "session-busy": [`That ${title} conversation is still running`, "Wait for it to end, then try again."],
    "unknown-agent": [`${title} has no usable agent of that name`, `Define it in ~/.${host}/agents, or name another.`],
    "empty-answer": [`${title} finished without an answer`, "Try again, or reword the task."],
    "outdated-host": [`This version of ${title} does not take mo's options`, `Update ${title} and mo.`],
    "crashed": [`${title} failed`, `Run \`${host}\` in a terminal to see whether it works there.`],
  };
}

/** `detail` is the host's own account of it. */
export function failureOf(host: HostName, cause: Exclude<FailureCause, "denied">, detail = ""): Failure {
  const [problem, remedy] = wording(host)[cause];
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
  const lines = stderr.trim().split("\n");
  const detail = lines.find((line) => /^error\b/i.test(line)) ?? lines.at(-1);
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
