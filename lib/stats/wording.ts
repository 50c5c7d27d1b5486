// All that figures, findings and the report say. Text between backticks is a command.
import type { AutoLearnState } from "../memory/mod.ts";
import { plural } from "../text/columns.ts";
import type { WorkflowRuleFigures } from "./rules.ts";

const NAMED_ROUTINES = 3;

const quoted = (texts: string[]): string => texts.map((text) => `"${text}"`).join(", ");
const numeral = (count: number): string => count.toLocaleString("en-US");
const times = (count: number): string => ["once", "twice"][count - 1] ?? `${count} times`;

export const SAY = {
  titles: { rules: "Rules", workflows: "Workflows", cost: "Cost", routines: "Routines", runs: "Runs" },

  next: {
    scan: "Learn from your past conversations.",
    review: "Once a routine has been repeated, turn it into a workflow.",
    demo: "See the whole story on sample data.",
    growing: (turns: number) => `See the routines in the ${plural(turns, "request")} recorded so far.`,
    untrusted: (names: string[]) => `Read and accept what is new or changed: ${names.join(", ")}.`,
  },

  rules: {
    scopes: { project: "", shared: "for the team", user: "in every project" },
    none: "No rule is in force yet.",
    find: '`mo review` looks for some in your past conversations, and `mo remember "TEXT"` adds one.',
    proposed: (count: number) => `${plural(count, "rule")} ${count === 1 ? "is" : "are"} proposed.`,
    decide: "`mo review` lets you accept or decline each.",
    more: (count: number) => `\`mo rules --proposed\` lists the other ${count}.`,
    said: (dates: string[]) => `You said it on ${dates.join(", ")}`,
    saidAgain: (dates: string[]) => `Again on ${dates.join(", ")}`,
    notReached: "Has not reached a recorded conversation yet.",
    noneReached: "None of them has reached a recorded conversation yet.",
    reached: (conversations: number) => `Reached ${plural(conversations, "conversation")}.`,
    retyped: (count: number) => count > 0 ? `Retyped ${times(count)} since.` : "Not retyped in these words since.",
    stops: (stopped: number, overridden: number, isEverywhere: boolean) =>
      stopped === 0
        ? "Its check has stopped nothing."
        : `Stopped the model ${times(stopped)}${isEverywhere ? " in all projects" : ""}${
          overridden > 0 ? `; you overrode it ${times(overridden)}` : ""
        }.`,
    outdated: "Its command works again, so `mo review` proposes to remove it.",
  },

  workflows: {
    none: "No workflow has been learned or used in this project yet.",
    ready: (names: string[]) =>
      `Ready to become ${names.length === 1 ? "a workflow" : "workflows"}: ${
        names.slice(0, NAMED_ROUTINES).join(", ")
      }${names.length > NAMED_ROUTINES ? ` and ${names.length - NAMED_ROUTINES} more` : ""}.`,
    drafts: "`mo review` shows each draft.",
    fixes: "`mo review` shows the fixes, and changes nothing without a yes.",
    origins: { learned: "saved", written: "not learned here", starter: "built in", unknown: "" },
    states: { active: "", disabled: "disabled", untrusted: "untrusted", absent: "not in the library" },
    outcomes: {
      succeeded: "completed",
      failed: "failed",
      cancelled: "cancelled",
      unfinished: "unfinished",
      unknown: "with no result in this worktree",
    },
    unused: "Not used yet.",
    offers: (offers: number, taken: number, untold: number) =>
      `Handed to the model in ${plural(offers, "request")}${untold < offers ? `, and followed in ${taken}` : ""}.` +
      (untold > 0 ? ` Its steps left no trace in ${untold}, so mo cannot tell whether those followed it.` : ""),
    runs: (starts: number, ends: string[]) => `${plural(starts, "run")}: ${ends.join(", ")}.`,
    caught: (step: string, count: number, madeUp: number) =>
      `Caught leaving out "${step}" ${times(count)}${madeUp > 0 ? `, then done in ${madeUp}` : ""}.`,
    awaitsTrust: "It is new or changed. `mo trust` shows it, for you to accept.",
    rule: ({ offered, notTyped, turnsBefore, typedBefore }: WorkflowRuleFigures) =>
      `Came with it in ${plural(offered, "request")}. ` +
      (notTyped < offered ? `Retyped in ${offered - notTyped}.` : "Not retyped.") +
      (typedBefore > 0 ? ` Before, you typed it in ${typedBefore} of ${turnsBefore}.` : ""),
  },

  cost: {
    briefings: (bytes: number, conversations: number) =>
      `Your rules and mo's own instructions added ${numeral(bytes)} bytes over ${
        plural(conversations, "conversation")
      }.`,
    offers: (bytes: number, turns: number) =>
      `Workflows added ${numeral(bytes)} bytes over ${plural(turns, "request")}.`,
    standings: { on: "is on", off: "is off", stopped: "has stopped after two failures, until `mo learn` works" },
    autoLearn: (standing: string, { calls, tokens, costUsd, lastCallAt }: AutoLearnState) =>
      `auto_learn ${standing}. Its cost in all projects: ${plural(calls, "call")}, ${numeral(tokens)} tokens` +
      `${costUsd > 0 ? `, $${costUsd.toFixed(2)}` : ""}.${
        lastCallAt ? ` It last ran on ${lastCallAt.slice(0, 10)}.` : ""
      }`,

    measures: {
      modelCalls: "Model calls",
      toolCalls: "Tool calls",
      tokens: "Tokens",
      durationMs: "Time",
      failures: "Failed calls",
    },
    median: "Median per request",
    unknown: "unknown",
    fromZero: "up from 0",
    level: "no change",
    less: (percent: number) => `${percent}% less`,
    more: (percent: number) => `${percent}% more`,
    method: "Before and after you accepted a workflow, the tasks, the model and the code may differ too.",

    starterHasNoBefore: "There is no before to compare with: it is built in.",
    noBefore: "There is no before to compare with: it was not learned from this project's requests.",
    tooFew: (before: number, after: number, least: number) =>
      `Too few requests to compare: ${before} before and ${after} after, and it takes ${least} of each.`,
    omitted: (parts: string[]) => `Not counted: ${parts.join(", ")}.`,
    incomplete: (count: number) => `${plural(count, "request")} without one of your usual steps`,
    headless: (count: number) => `${plural(count, "run")} by \`mo run\``,
    unmeasured: (count: number) => `${plural(count, "request")} recorded without figures`,
    bypassed: (count: number) => `${plural(count, "later request")} done without the workflow`,
    unpriced: (count: number) =>
      `The tokens of ${plural(count, "request")} are not in the transcript, and are left out.`,
    asks: "It stops to ask you, and work done after your answer may be missing, so after may read too low.",
  },

  seeReport: "`mo report` shows all this as a page.",

  health: {
    finding: (name: string, kind: string, summary: string) => `${name} ${kind}. ${summary}`,
    kinds: {
      corrected: "lacks something that you said",
      failing: "often fails",
      drifted: "has drifted from your routine",
      missed: "misses your requests",
      ignored: "is offered and ignored",
      overlapping: "overlaps another",
      unused: "is never used",
    },
    disable: (name: string) => `Disable ${name} in this project`,

    corrected: (rules: number) => `\`mo learn\` found ${plural(rules, "rule")} that it does not hold.`,
    addRules: (rules: number) => `Add ${plural(rules, "rule")}`,

    failingCommand: (command: string, conversations: number) =>
      `\`${command}\` has failed in ${plural(conversations, "conversation")}, and has not worked since.`,
    failing: (failed: number, runs: number, count: number, step: string) =>
      `${failed} of its last ${runs} runs failed, ${count} of them at the step "${step}".`,
    leftOut: (count: number, runs: number, step: string) =>
      `The step "${step}" was left out in ${count} of its last ${runs} runs.`,
    moreTime: (step: string, seconds: number) => `Give "${step}" twice the time, ${seconds} seconds`,
    repair: (step: string) => `Let the model run "${step}" and put right what makes it fail`,
    makeStrict: "Make it strict, so that a commit or push is refused until the step has run",
    makeOptional: (step: string) => `Do "${step}" only when you ask for it`,

    drifted: (turns: number) => `The last ${turns} requests of this routine went differently from its steps.`,
    update: (changes: string[]) => `Update it: ${changes.join(", ")}`,
    addStep: (step: string) => `add the step "${step}"`,
    isNew: (action: string, turns: number) => `${action} is in ${turns} of them, and in no step`,
    changeCommand: (step: string) => `change the command of "${step}"`,
    isReplaced: (now: string, old: string) => `They ran \`${now}\`, and none ran \`${old}\``,
    removeStep: (step: string) => `remove the step "${step}"`,
    isGone: (action: string) => `${action} is in none of them`,

    missed: (missed: number, requests: number) =>
      `${missed} of your last ${requests} requests for this routine do not match its wording.`,
    widen: (triggers: string[], caught: number, missed: number, strays: number) =>
      `Add ${triggers.length > 0 ? quoted(triggers) : "these prompts as examples"}. ` +
      `That matches ${caught} of the ${missed}, and ${plural(strays, "prompt")} for other work`,

    ignored: (taken: number, offers: number) =>
      `It was followed in ${taken || "none"} of the last ${offers} requests in which it came up.`,
    drop: (triggers: string[]) => `drop ${quoted(triggers)}`,
    ruleOut: (words: string[]) => `rule out ${quoted(words)}`,
    narrow: (changes: string[], stopped: number) =>
      `Narrow it: ${
        changes.join(" and ")
      }. That keeps it out of ${stopped} of these requests, and of none that followed it`,

    overlapping: (winner: string, lost: number, what: string) =>
      `${winner} is offered in its place for ${lost} of its own ${what}s.`,
    giveUp: (triggers: string[], to: string, from: string) =>
      `Leave ${quoted(triggers)} to ${to}, and drop it from ${from}`,

    unused: (wasAccepted: boolean, days: number, turns: number) =>
      `It has never been started in this project, and ${wasAccepted ? "you accepted it" : "its file last changed"} ` +
      `${days} days and ${turns} recorded requests ago.`,
    neverOffered: (times: number) =>
      `Its routine was done ${
        plural(times, "time")
      } since, and the workflow never came up. \`mo doctor\` checks the hooks.`,
  },

  report: {
    skip: "Skip to the content",
    footer: "Made on this machine, with no network. It quotes your prompts, so read it before you share it.",

    howToRead: "A bar is the median, and a dot is one request.",
    idleStarters: (count: number) => `${plural(count, "built-in workflow")} that never came up here`,
    tooManySteps: "It has too many steps to draw.",
    stepsAsText: (count: number) => `${plural(count, "step")} as text`,
    after: (steps: string[]) => `after ${steps.join(", ")}`,
    route: (when: string, to: string) => `on ${when} to ${to}`,
    fallsBackTo: (step: string) => `on failure to ${step}`,
    drawing: (name: string) => `The steps of ${name}, drawn. The list below has them as text.`,
    edges: { route: "choice", loop: "loop back", failure: "on failure" },
    fallback: "if a step fails",
    asksYou: "asks you",

    statuses: {
      workflow: "workflow",
      crystallized: "was a workflow",
      ready: "ready",
      growing: "not ready",
      automated: "already covered",
      declined: "declined",
    },
    ready: "A routine that is ready can become a workflow.",
    requests: "What you asked for",
    noRoutines: "Nothing has been repeated yet. `mo review` reads your past conversations.",
    legend: { before: "without a workflow", after: "with its workflow", accepted: "accepted" },
    turnsOfRoutine: (adHoc: number, withWorkflow: number) =>
      `${plural(adHoc, "request")} without a workflow, ${withWorkflow} with one`,
    scale: (days: number, tallest: number) =>
      `One bar for each ${days === 1 ? "day" : `${days} days`}; the tallest is ${plural(tallest, "request")}.`,
    rarer: (count: number) => `\`mo routines --all\` lists the other ${count}.`,

    noRuns: "No runs in this worktree yet. A request that follows a workflow is one, and `mo run NAME` starts one.",
    runColumns: ["Run", "Task", "Result", "Started (UTC)"],
    failedAt: (step: string) => `step ${step}`,
    leftOut: (step: string) => `left out ${step}`,
  },
} as const;
