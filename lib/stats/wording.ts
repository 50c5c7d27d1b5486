// All that figures, findings and the report say. Text between backticks is a command.
import { plural } from "../text/columns.ts";

const quoted = (texts: string[]): string => texts.map((text) => `"${text}"`).join(", ");
const numeral = (count: number): string => count.toLocaleString("en-US");

export const SAY = {
  next: {
    title: "What to do next",
    nothing: "Nothing needs you now.",
    scan: "Learn from your past conversations.",
    review: "Once a routine has been repeated, turn it into a workflow.",
    demo: "See the whole story on sample data.",
    growing: (turns: number) => `See the routines in the ${plural(turns, "turn")} recorded so far.`,
    ready: (names: string[], more: number) =>
      `Turn what you repeat into a workflow: ${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}.`,
    untrusted: (names: string[]) => `Read and accept what is new or changed: ${names.join(", ")}.`,
    finding: (name: string, kind: string, summary: string) => `${name} ${kind}. ${summary}`,
    consent: "`mo review` shows the fixes, and changes nothing without a yes.",
  },

  totals: {
    title: "So far",
    spared: "Rules you did not retype",
    caught: "Left-out steps caught",
    modelCalls: "Model calls with a workflow",
    offerTokens: "Tokens of mo's own text",
    sparedNote: "times a rule that you used to type came with the offer",
    caughtNote: (madeUp: number) => `${madeUp} then done in the same turn`,
    modelCallsNote: (turns: number) => `in ${plural(turns, "turn")}`,
    offerTokensNote: (offers: number) => `a cost, from the size of ${plural(offers, "offer")}`,
    about: (count: number) => count > 0 ? `about ${numeral(count)}` : "0",
  },

  figures: {
    none: "No workflow has been learned, offered or run in this project yet.",
    seeReport: "`mo report` draws all this as a page.",
    origins: { learned: "learned", written: "not learned here", starter: "starter", unknown: "" },
    states: { active: "", disabled: "disabled", untrusted: "untrusted", absent: "not in the library" },
    measures: {
      modelCalls: "Model calls",
      toolCalls: "Tool calls",
      tokens: "Tokens",
      durationMs: "Time",
      failures: "Failed calls",
    },
    median: "Median per turn",
    unknown: "unknown",
    usage: (offers: number, taken: number, starts: number, completed: number) =>
      `${plural(offers, "offer")}${offers > 0 ? ` (${taken} taken)` : ""}, ${
        plural(starts, "start")
      }, ${completed} completed`,
    fromZero: "up from 0",
    level: "no change",
    less: (percent: number) => `${percent}% less`,
    more: (percent: number) => `${percent}% more`,
    method: "Before is the routine's turns until you accepted its workflow; after is the turns that followed the " +
      "workflow, however they ended. Figures are medians per turn. This is an observation, not an experiment: the " +
      "tasks, the model and the code may have changed too.",

    rule: (spared: number, offered: number, typed: number, earlier: number) =>
      `not typed in ${spared} of the ${plural(offered, "turn")} that were given it` +
      (earlier > 0 ? `; before, typed in ${typed} of ${earlier}` : ""),
    caught: (step: string, times: number, madeUp: number) =>
      `Caught leaving out "${step}" ${plural(times, "time")}${madeUp > 0 ? `, then done in ${madeUp}` : ""}.`,
    cost: (offers: number, each: number, tokens: number) =>
      `Cost: ${plural(offers, "offer")} of ${numeral(each)} bytes on average, about ${numeral(tokens)} tokens in all.`,

    notStarted: "Not started yet.",
    starterHasNoBefore: "There is no before to compare with: it is a starter.",
    noBefore: "There is no before to compare with: it was not learned from this project's turns.",
    tooFew: (before: number, after: number, least: number) =>
      `Too few turns to compare: ${before} before and ${after} after, and it takes ${least} of each.`,
    omitted: (parts: string[]) => `Not in the medians: ${parts.join(", ")}.`,
    headless: (count: number) => plural(count, "headless run"),
    unmeasured: (count: number) => `${plural(count, "turn")} recorded without figures`,
    bypassed: (count: number) => `${plural(count, "later turn")} done without the workflow`,
    unpriced: (count: number) => `The tokens of ${plural(count, "turn")} are not in the transcript, and are left out.`,
    unknownEnds: (count: number) => `This worktree has no record of how ${plural(count, "start")} ended.`,
    untold: (count: number) =>
      `Not known to be followed or ignored: ${
        plural(count, "offer")
      }. No step that it always has names a command or agent.`,
    asks: "It stops to ask you, and work done after your answer may be missing, so after may read too low.",
  },

  health: {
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

    drifted: (turns: number) => `The last ${turns} turns of this routine went differently from its steps.`,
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
      `It was followed after ${taken || "none"} of its last ${offers} offers.`,
    drop: (triggers: string[]) => `drop ${quoted(triggers)}`,
    ruleOut: (words: string[]) => `rule out ${quoted(words)}`,
    narrow: (changes: string[], stopped: number) =>
      `Narrow it: ${changes.join(" and ")}. That stops ${stopped} of these offers, and none that was taken`,

    overlapping: (winner: string, lost: number, what: string) =>
      `${winner} is offered in its place for ${lost} of its own ${what}s.`,
    giveUp: (triggers: string[], to: string, from: string) =>
      `Leave ${quoted(triggers)} to ${to}, and drop it from ${from}`,

    unused: (wasAccepted: boolean, days: number, turns: number) =>
      `It has never been started in this project, and ${wasAccepted ? "you accepted it" : "its file last changed"} ` +
      `${days} days and ${turns} recorded turns ago.`,
    neverOffered: (times: number) =>
      `Its routine was done ${plural(times, "time")} since, with no offer. \`mo doctor\` checks the hooks.`,
  },

  report: {
    sections: {
      next: ["Next", "What to do next"],
      totals: ["So far", "So far"],
      health: ["Health", "Needs attention"],
      workflows: ["Workflows", "Workflows, before and after"],
      ready: ["Ready", "Ready to become workflows"],
      routines: ["Routines", "Routines over time"],
      runs: ["Runs", "Recent runs"],
    },
    skip: "Skip to the content",
    footer: "Made on this machine, with no network. It quotes your prompts, so read it before you share it.",
    keepsFailing: "keeps failing",

    noWorkflows: "No workflow has been learned or run here yet. `mo review` makes one from a routine.",
    howToRead: "A bar is the median, and a dot is one turn.",
    rules: "Rules",
    idleStarters: (count: number) => `${plural(count, "starter")} that never came up here`,
    tooManySteps: "It has too many steps to draw.",
    stepsAsText: (count: number) => `${plural(count, "step")} as text`,
    after: (steps: string[]) => `after ${steps.join(", ")}`,
    route: (when: string, to: string) => `on ${when} to ${to}`,
    fallsBackTo: (step: string) => `on failure to ${step}`,
    drawing: (name: string) => `The steps of ${name}, drawn. The list below has them as text.`,
    edges: { route: "choice", loop: "loop back", failure: "on failure" },
    fallback: "if a step fails",
    asksYou: "asks you",

    noneReady: "No routine is waiting for a decision.",
    ready: (leftOut: number) =>
      "You have repeated these often enough to make workflows of them. `mo review` shows each draft" +
      (leftOut > 0 ? `, also for the ${leftOut} left out here.` : "."),
    earlierTurns: (count: number) => plural(count, "earlier turn"),

    noRoutines: "Nothing has been repeated yet. `mo scan` learns from your past conversations.",
    legend: { before: "without a workflow", after: "with its workflow", accepted: "accepted" },
    turnsOfRoutine: (adHoc: number, withWorkflow: number) =>
      `${plural(adHoc, "turn")} without a workflow, ${withWorkflow} with one`,
    scale: (days: number, tallest: number) =>
      `One bar for each ${days === 1 ? "day" : `${days} days`}; the tallest is ${plural(tallest, "turn")}.`,
    rarer: (count: number) => `\`mo patterns --all\` lists the ${count} less frequent.`,

    noRuns: "No runs in this worktree yet. A turn that follows a workflow is one, and `mo run NAME` starts one.",
    runColumns: ["Run", "Task", "Result", "Started (UTC)"],
    failedAt: (step: string) => `step ${step}`,
    leftOut: (step: string) => `left out ${step}`,
  },
} as const;
