import type { CommandUnknownOpts } from "./command.ts";

type Loader = () => Promise<{ default: CommandUnknownOpts }>;

/** Every command, under its heading in the help. Only the one that is run gets loaded. */
export const COMMAND_GROUPS: Record<string, Record<string, Loader>> = {
  "Set up:": {
    status: () => import("./commands/status.ts"),
    demo: () => import("./commands/demo.ts"),
    install: () => import("./commands/install.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    doctor: () => import("./commands/doctor.ts"),
    config: () => import("./commands/config.ts"),
    completions: () => import("./commands/completions.ts"),
  },
  "Learn:": {
    scan: () => import("./commands/scan.ts"),
    learn: () => import("./commands/learn.ts"),
    review: () => import("./commands/review.ts"),
    patterns: () => import("./commands/patterns.ts"),
    propose: () => import("./commands/propose.ts"),
    check: () => import("./commands/check.ts"),
    record: () => import("./commands/record.ts"),
    turns: () => import("./commands/turns.ts"),
  },
  "Workflows:": {
    match: () => import("./commands/match.ts"),
    list: () => import("./commands/list.ts"),
    show: () => import("./commands/show.ts"),
    validate: () => import("./commands/validate.ts"),
    new: () => import("./commands/new.ts"),
    edit: () => import("./commands/edit.ts"),
    rule: () => import("./commands/rule.ts"),
    remove: () => import("./commands/remove.ts"),
    enable: () => import("./commands/enable.ts"),
    disable: () => import("./commands/disable.ts"),
    trust: () => import("./commands/trust.ts"),
    export: () => import("./commands/export.ts"),
  },
  "Run:": {
    run: () => import("./commands/run.ts"),
    runs: () => import("./commands/runs.ts"),
    step: () => import("./commands/step.ts"),
    brain: () => import("./commands/brain.ts"),
  },
  "Upkeep:": {
    stats: () => import("./commands/stats.ts"),
    report: () => import("./commands/report.ts"),
    memory: () => import("./commands/memory.ts"),
    pause: () => import("./commands/pause.ts"),
    hook: () => import("./commands/hook.ts"),
  },
};
