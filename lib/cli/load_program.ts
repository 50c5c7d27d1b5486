import { APPROVED_FLAG } from "../run/conversation/caller.ts";
import { VERSION } from "../system/version.ts";
import { closestName } from "../text/spelling.ts";
import { command, type CommandUnknownOpts, Option } from "./command.ts";
import { FIRST_HELP } from "./first_help.ts";
import { guardModelCommand } from "./model_guard.ts";
import { print, warn } from "./output.ts";

type Loader = () => Promise<{ default: CommandUnknownOpts }>;

/** Every command, under its heading in the help. Only the one that is run gets loaded. */
const COMMAND_GROUPS: Record<string, Record<string, Loader>> = {
  "Set up:": {
    status: () => import("./commands/status.ts"),
    demo: () => import("./commands/demo.ts"),
    install: () => import("./commands/install.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    doctor: () => import("./commands/doctor.ts"),
    config: () => import("./commands/config.ts"),
    completions: async () => ({ default: (await import("./commands/completions.ts")).completions(loadProgram) }),
  },
  "Find rules and routines:": {
    scan: () => import("./commands/scan.ts"),
    learn: () => import("./commands/learn.ts"),
    review: () => import("./commands/review.ts"),
    routines: () => import("./commands/routines.ts"),
    propose: () => import("./commands/propose.ts"),
    check: () => import("./commands/check.ts"),
    record: () => import("./commands/record.ts"),
    turns: () => import("./commands/turns.ts"),
  },
  "Rules:": {
    remember: () => import("./commands/remember.ts"),
    rules: () => import("./commands/rules.ts"),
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
    disable: async () => ({ default: (await import("./commands/enable.ts")).disable }),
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

/** Commander takes a mistyped subcommand of a command that also acts by itself for an argument too many. */
function suggestSubcommands(target: CommandUnknownOpts): void {
  target.allowExcessArguments().hook("preAction", (_, acting) => {
    const [typed] = target.args;
    if (acting !== target || typed === undefined) return;
    const meant = closestName(typed, target.commands.map((child) => child.name()));
    target.error(`unknown command '${typed}'${meant ? ` (Did you mean ${meant}?)` : ""}`);
  });
}

function configure(target: CommandUnknownOpts, path: string): void {
  target.exitOverride().configureOutput({
    writeOut: (text) => print(text.replace(/\n$/, "")),
    writeErr: (text) => warn(text.replace(/\n$/, "")),
    outputError: (text) =>
      warn(`mo: ${text.replace(/^error: /, "").trim().replaceAll("\n", " ")} (see ${path} --help)`),
  });
  if (target.commands.length > 0 && target.registeredArguments.length === 0) suggestSubcommands(target);
  for (const child of target.commands) configure(child, `${path} ${child.name()}`);
}

/** The command line, with the command that the words start with loaded, or with all of them if there is none. */
export async function loadProgram(...words: string[]): Promise<CommandUnknownOpts> {
  const program = command("mo", "Muscle memory for Claude Code and Codex.", [
    "mo",
    "mo install --target=both",
    "mo review",
  ])
    .version(VERSION).enablePositionalOptions()
    .addOption(new Option(APPROVED_FLAG).hideHelp())
    .hook("preAction", (root, acting) => {
      if (!root.opts().approved) guardModelCommand(acting, root.args);
    });
  if (!words.includes("--all")) program.outputHelp = () => print(FIRST_HELP.trimEnd());
  const all = Object.entries(COMMAND_GROUPS).flatMap(([heading, loaders]) =>
    Object.entries(loaders).map(([name, load]) => ({ heading, name, load }))
  );
  const named = all.filter(({ name }) => name === (words[0] === "patterns" ? "routines" : words[0]));
  for (const { heading, load } of named.length ? named : all) {
    program.addCommand((await load()).default.helpGroup(heading));
  }
  configure(program, "mo");
  return program;
}
