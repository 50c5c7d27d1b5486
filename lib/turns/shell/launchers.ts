// Finds the command inside whatever only starts it: wrappers, version managers, package runners and containers.
import { isChecking } from "../action_kinds.ts";
import { isSubject, isVerb } from "../verbs.ts";
import {
  byName,
  HAS_SUBCOMMANDS,
  INTERPRETER,
  operandPlaces,
  operands,
  programName,
  SCRIPT_FILE,
  TAKES_VALUES,
  TASK_RUNNERS,
  usualAction,
} from "./programs.ts";
import { taskKind } from "./tasks.ts";

interface Launcher {
  /** The letters of its short flags that take a value. */
  valued?: string;
  /** Set if one operand comes before the command: a duration, an image, a host. */
  hasOperand?: true;
  /** The command starts after this argument, wherever that is. */
  marker?: RegExp;
  /** Set if the command runs among other files than the project's. */
  isRemote?: true;
  /** Set if it also runs tasks by name, as in `pdm run test`. */
  runsTasks?: true;
}

const CONTAINERS = ["docker", "podman", "nerdctl", "docker container", "docker compose", "podman compose"]
  .concat("docker-compose", "podman-compose").map((tool) => `${tool} exec,${tool} run`).join();

const LAUNCHERS = byName<Launcher>([
  [{}, "nohup,exec,builtin,command,eval,iex,invoke-expression,corepack,call,bundle exec,asdf exec,pyenv exec"],
  [{}, "rbenv exec,go tool,dotnet tool run,composer exec,rtk proxy,rtk err,rtk test,rtk summary"],
  [{ valued: "ugpCDhU" }, "sudo,doas"],
  [{ valued: "uC" }, "env"],
  [{ valued: "fo" }, "time"],
  [{ valued: "nc" }, "nice,ionice,watch"],
  [{ valued: "nIPLdEsa" }, "xargs"],
  [{ valued: "sk", hasOperand: true }, "timeout,gtimeout,direnv exec,rustup run"],
  [{ valued: "pw" }, "npx,bunx,pnpx,uvx,bun x,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,pipx run"],
  [{ valued: "pwne" }, "uv tool run,conda run,mamba run,micromamba run"],
  [
    { valued: "pwe", runsTasks: true },
    "uv run,poetry run,pdm run,pipenv run,hatch run,rye run,pixi run,devbox run,rtk",
  ],
  [{ marker: /^(?:--|-c|--command|--run)$/ }, "mise exec,mise x,nix develop,nix shell,nix-shell,devenv shell,su"],
  [{ valued: "du" }, "wsl"],
  [{ valued: "evpuwlmhcf", hasOperand: true, isRemote: true }, CONTAINERS],
  [{ valued: "ncf", hasOperand: true, isRemote: true, marker: /^--$/ }, "kubectl exec,kubectl run,oc exec"],
  [{ valued: "bcDEeFIiJLlmOopRSWw", hasOperand: true, isRemote: true }, "ssh"],
], ",");

/** Long flags of launchers that take no value. Any other is taken to have one, unless a known command follows it. */
const SWITCH = new RegExp(
  "^--(?:no-.*|all-.*|rm|yes|quiet|silent|verbose|frozen|locked|offline|isolated|active|dev|script|module|bun|exec|" +
    "interactive|tty|stdin|detach|init|privileged|read-only|build|service-ports|remove-orphans|foreground|" +
    "preserve-\\w+|recursive|parallel|pure|login|live-stream)$",
);

const KEYWORD = /^(?:if|then|else|elif|do|while|until|!)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
const LAUNCH_VERB = /^(?:run|exec|x|shell|with|do|env|enter|ssh|proxy|wrap)$/;
const MAX_LAUNCHERS = 8;
/** A launcher's own words come to fewer than this. */
const MAX_LEAD = 60;

/** Whether a word is the shell's own, before a command. */
export function isKeyword(word: string): boolean {
  return KEYWORD.test(word);
}

/** Whether mo knows a program by its name. */
export function isKnown(program: string): boolean {
  return usualAction(program) !== undefined || TASK_RUNNERS.has(program) || HAS_SUBCOMMANDS.has(program) ||
    TAKES_VALUES.has(program) || INTERPRETER.test(program) || LAUNCHERS.has(program);
}

/** The listed launcher that the words begin with, and what follows its name. */
function listedLauncher([word = "", ...args]: string[]): [Launcher, string[]] | undefined {
  const places = operandPlaces(args.slice(0, MAX_LEAD));
  for (const length of [2, 1, 0]) {
    const used = places.slice(0, length);
    const launcher = LAUNCHERS.get([programName(word), ...used.map((place) => args[place])].join(" "));
    if (launcher) return [launcher, args.slice((used.at(-1) ?? -1) + 1)];
  }
  return undefined;
}

function afterOptions(args: string[], { valued = "", hasOperand, marker }: Launcher): string[] {
  const marked = marker ? args.findIndex((arg) => marker.test(arg)) : -1;
  if (marked >= 0) return args.slice(marked + 1);
  if (marker && !hasOperand) return [];
  let awaitsOperand = Boolean(hasOperand);
  for (let at = 0; at < args.length; at++) {
    const [arg = "", next = ""] = args.slice(at, at + 2);
    if (/^--[^=]+$/.test(arg)) {
      const isNamed = /^--(?:with|from|package|extra|group|python|name|user|env|workdir|entrypoint|profile)$/.test(arg);
      const isBeforeCommand = !awaitsOperand && (isKnown(programName(next)) || SCRIPT_FILE.test(next));
      if (isNamed || !(SWITCH.test(arg) || next.startsWith("-") || isBeforeCommand)) at++;
    } else if (arg.startsWith("-")) {
      if (/^-[A-Za-z]{1,3}$/.test(arg) && valued.includes(arg.slice(-1))) at++;
    } else if (awaitsOperand) awaitsOperand = false;
    else return args.slice(at);
  }
  return [];
}

/** Whether the words can hardly be anything but a command: `pytest`, `git push`, `npm run x`, but not `go home`. */
function isPlainlyCommand(words: string[], standsAlone: boolean): boolean {
  const [word = "", ...args] = words;
  const program = programName(word);
  const [operand] = operands(args);
  const usual = usualAction(program);
  if (usual !== undefined) {
    return (standsAlone || operand !== undefined) && (isChecking(usual) || /^(?:rg|grep|sed|curl)$/.test(program));
  }
  if (!isKnown(program) || TAKES_VALUES.has(program)) return false;
  if (INTERPRETER.test(program)) return /^-\w*[cme]$/.test(args[0] ?? "") || /\.\w+$|^artisan$/.test(operand ?? "");
  if (operand === undefined) return standsAlone && program === "make";
  // A program whose name is no everyday word cannot be there by chance.
  return /^(?:git|gh|npm|pnpm|npx|cargo|docker|kubectl|mvnw?|gradlew?|dotnet)$/.test(program) || isVerb(operand) ||
    taskKind(operand) !== undefined || isKnown(programName(operand));
}

/** The command after a program never seen before, which is a launcher if a well-known command follows it. */
function afterUnknown(args: string[]): string[] {
  let launches = false;
  let names = 0;
  for (const [at, arg] of args.slice(0, MAX_LEAD).entries()) {
    const before = args[at - 1] ?? "";
    if (before === "--" && launches) return args.slice(at);
    const isScript = /^(?:-c|--run|--command|--)$/.test(before) && arg.includes(" ");
    const isValue = before.startsWith("-") && before !== "--" && !before.includes("=");
    if (isScript && arg.split(/ ?(?:&&|;) ?/, MAX_LEAD).some((one) => isPlainlyCommand(one.split(" "), true))) {
      return [arg];
    }
    // A tool's name alone may be what a long flag asks for, as in `--linter ruff`.
    if (isPlainlyCommand(args.slice(at), launches || !(isValue && before.startsWith("--")))) return args.slice(at);
    if (arg.startsWith("-") || isValue || ASSIGNMENT.test(arg)) continue;
    if (LAUNCH_VERB.test(arg)) launches = true;
    // After a subcommand such as `install`, a program's name is only its object.
    else if ((!launches && (isVerb(arg) || isSubject(arg)) && arg !== "dev") || ++names > 2) break;
  }
  return [];
}

/** The command that these words start, or none if they are the command themselves. */
function innerCommand(words: string[]): Omit<Launched, "layers"> | undefined {
  const [word = "", ...args] = words;
  const program = programName(word);
  if (program === "command" && /^-[vV]$/.test(args[0] ?? "")) return { words: ["which"], isRemote: false };
  const listed = listedLauncher(words);
  if (listed) {
    const [launcher, rest] = listed;
    const inner = afterOptions(rest, launcher);
    const [name = ""] = inner;
    const isTask = launcher.runsTasks && /^[\w:-]+$/.test(name) &&
      (usualAction(name) === "" || (!isKnown(name) && (name.includes(":") || taskKind(name) !== undefined)));
    // What follows an image or a host may be the arguments of its own program.
    const isUnsure = launcher.isRemote && !isKnown(programName(name)) && !/\s|\w\/|^\.\//.test(name) &&
      afterUnknown(inner.slice(1)).length === 0;
    return isTask || isUnsure ? undefined : { words: inner, isRemote: Boolean(launcher.isRemote) };
  }
  if (/^py(?:thon[\d.]*)?$/.test(program)) {
    const flag = args.findIndex((arg, i) =>
      /^-[mc]$/.test(arg) || !(arg[0] === "-" || /^-[WX]$/.test(args[i - 1] ?? ""))
    );
    return args[flag] === "-m" ? { words: args.slice(flag + 1), isRemote: false } : undefined;
  }
  if (/^(?:pnpm|yarn|bun)$/.test(program) && isChecking(usualAction(args[0] ?? "") ?? "")) {
    return { words: args, isRemote: false };
  }
  return isKnown(program) || program === "mo" ? undefined : { words: afterUnknown(args), isRemote: false };
}

/** What these words start if the next one is a program, though mo does not know it: `pnpm prisma …`, `ssh db redis-cli …`. */
export function possibleCommand(words: string[]): string[] {
  const [word = "", ...args] = words;
  const listed = listedLauncher(words);
  if (listed) return afterOptions(listed[1], listed[0]);
  const at = /^(?:pnpm|yarn|bun)$/.test(programName(word)) ? operandPlaces(args)[0] : undefined;
  return at === undefined || isVerb(args[at] ?? "") || isKnown(args[at] ?? "") ? [] : args.slice(at);
}

export interface Launched {
  /** The command. A single word with spaces in it is a script. */
  words: string[];
  /** Whether it runs in a container or on another machine. */
  isRemote: boolean;
  /** The words from each launcher on, the outermost first, and then the command's own. */
  layers: string[][];
}

/** The command that a stage's words come down to, after keywords, assignments and launchers. */
export function launchedCommand(stageWords: string[]): Launched {
  const bare = (words: string[]): string[] => {
    const start = words.findIndex((word) => !KEYWORD.test(word) && !ASSIGNMENT.test(word));
    return start < 0 ? [] : words.slice(start);
  };
  let words = bare(stageWords);
  let isRemote = false;
  const layers = [words];
  for (let depth = 0; depth < MAX_LAUNCHERS; depth++) {
    const inner = innerCommand(words);
    if (!inner || bare(inner.words).length === 0) break;
    words = bare(inner.words);
    isRemote ||= inner.isRemote;
    layers.push(words);
  }
  return { words, isRemote, layers };
}
