import type { HostName } from "../../turns/turn.ts";

/** Each way in which a launch can fail, but for a denial: what happened, and what to do about it. */
export function causesFor(host: HostName, title: string, login: string) {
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

export type Cause = keyof ReturnType<typeof causesFor>;
