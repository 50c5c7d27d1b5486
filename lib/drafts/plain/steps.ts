// A step for each phase of a routine, holding only what was particular to it.
import { commonest, recurring } from "../../patterns/majority.ts";
import type { Language } from "../../text/language.ts";
import { REDACTED } from "../../text/secrets/values.ts";
import { words } from "../../text/words.ts";
import { isAgent, isChecking, isSkill } from "../../turns/action_kinds.ts";
import type { Operation } from "../../turns/tool_call.ts";
import type { StepFile } from "../../workflow/workflow.ts";
import { TEXT } from "../wording.ts";
import { type Form, formsOf } from "./command_forms.ts";
import { isLookUp, type Phase, WORK } from "./phases.ts";

export interface StepOptions {
  language: Language;
  /** Whether a command may be repeated: not if it fails here, or a rule has since forbidden it. */
  isAllowed(operation: Operation): boolean;
}

/** A check is run as it stands if this share of its turns ran the very same command. */
const FIXED_SHARE = 0.6;
const MAX_QUERIES = 4;

/** The actions that have a step's name and sentence in the wording table. */
const KNOWN: [RegExp, keyof ReturnType<typeof TEXT>["steps"]][] = [
  [/^git commit$/, "commit"],
  [/^git push$/, "push"],
  [/^git fetch$/, "fetch"],
  [/^git pull$/, "pull"],
  [/^git rebase$/, "rebase"],
  [/^git merge$/, "merge"],
  [/^git branch$/, "branch"],
  [/^git checkout$/, "switch"],
  [/^git branch -d$/, "delete_branch"],
  [/^(?:gh pr|glab mr) create$/, "open_pr"],
  [/^(?:gh pr|glab mr) merge$/, "merge_pr"],
  [/^gh (?:pr checks|run watch)$/, "check_ci"],
  [/^install$/, "install"],
  [/^test$/, "test"],
  [/^lint$/, "lint"],
  [/^format$/, "format"],
  [/^typecheck$/, "typecheck"],
  [/^check$/, "check"],
  [/^build$/, "build"],
  [/^Explore$/, "explore"],
  [/^Agent\(.*(?:review|audit).*\)$/i, "review"],
];

/** A step's id from any name. */
export function stepId(name: string): string {
  const parts = name.toLowerCase().replace(/^.*[.:](?=.*[a-z]{4})/, "").match(/[a-z0-9]+/g);
  return parts?.slice(-3).join("_").replace(/^(?=\d)/, "step_") ?? "step";
}

function lineOf({ text, folder }: Form): string {
  return folder ? `cd ${/\s/.test(folder) ? `"${folder}"` : folder} && ${text}` : text;
}

/** What an agent was asked for, if that was the same most times. */
function usualTask({ turns }: Phase): string | undefined {
  const tasks = turns.map(({ operations }) =>
    operations.flatMap(({ agent }) => agent?.task?.replace(/[{}]/g, "") ?? [])
  );
  return tasks.length > 1 ? recurring(tasks, 0.6)[0] : undefined;
}

function isReview({ turns }: Phase): boolean {
  const reviewed = turns.filter(({ operations }) =>
    operations.some(({ agent }) => words(agent?.task ?? "").includes("review"))
  );
  return reviewed.length * 2 > turns.length;
}

function agentStep(phase: Phase, known: string | undefined, id: string, { language }: StepOptions): StepFile {
  const agents = phase.turns.flatMap(({ operations }) => operations.map(({ agent }) => agent));
  const model = commonest(agents.map((agent) => agent?.model));
  const type = commonest(agents.map((agent) => agent?.type).filter((name) => !name?.includes(REDACTED))) ??
    (phase.key === "Explore" ? "Explore" : "general-purpose");
  const task = usualTask(phase) ?? known ?? TEXT(language).delegate;
  return { id, kind: "agent", agent_type: type, ...(model && { model }), prompt: `${task}\n{{input}}\n` };
}

/** The main model's own reading and editing, with no advice on how. */
function workStep(commands: string[] = [], tools = ""): StepFile {
  return {
    id: "work",
    kind: "agent",
    agent_type: "self",
    prompt: `{{input}}${tools}`,
    ...(commands.length > 0 && { commands }),
  };
}

/** The step for a phase, unless its commands leave nothing to say. */
export function stepOf(phase: Phase, options: StepOptions): StepFile | undefined {
  const say = TEXT(options.language);
  const { key, isOptional } = phase;
  const name = key.replace(/^(?:Agent|Skill)\(|\)$|^run /g, "");
  const kind = KNOWN.find(([pattern]) => pattern.test(key))?.[1] ??
    (key === "Agent" && isReview(phase) ? "review" : undefined);
  const [id, known] = kind ? [kind, say.steps[kind]] : [key === "Agent" ? "delegate" : stepId(name), undefined];
  // General agents with another task each time are how the model did the request, and no step of their own.
  const isObserved = phase.turns.some(({ operations }) => operations.some(({ agent }) => agent));
  if (key === "Agent" && !kind && isObserved && !usualTask(phase)) return undefined;
  if (isAgent(key)) return agentStep(phase, known, id, options);
  const own = { kind: "agent", agent_type: "self", ...(isOptional && { optional: true }) } as const;
  if (key === WORK) return workStep();
  if (isSkill(key)) return { id, ...own, prompt: say.useSkill(name) };
  const forms = formsOf(phase, options.isAllowed);
  const [form] = forms;
  const hadCommands = phase.turns.some(({ operations }) => operations.some(({ command }) => command));
  if (!form) {
    return hadCommands && !known ? undefined : { id, ...own, prompt: known ?? say.use(name) };
  }
  const isEasyToUndo = isChecking(key) || /^(?:install|git fetch)$/.test(key);
  if (isEasyToUndo && !isOptional && form.isFixed && form.share >= FIXED_SHARE) {
    return { id, kind: "tool", tool: "shell", ...(form.folder && { folder: form.folder }), params: { cmd: form.text } };
  }
  return { id, ...own, prompt: known ?? say.use(name), commands: forms.map(lineOf) };
}

/** Whether the person waits for this after the change, as for CI. Any other last look is the model's own habit. */
function isAwaited(key: string): boolean {
  return /\b(?:watch|checks)$/.test(key);
}

/** The steps of these stages. What was looked up before any change belongs to the step that does the request. */
export function stepsOf(stages: Phase[][], options: StepOptions): StepFile[][] {
  const phases = stages.flat();
  const firstChange = phases.findIndex(({ key }) =>
    !isLookUp(key) && !isAgent(key) && !/^git (?:fetch|checkout|pull)/.test(key)
  );
  const isFirstLook = (phase: Phase): boolean =>
    isLookUp(phase.key) && (firstChange < 0 || phases.indexOf(phase) < firstChange);
  const lookUps = phases.filter(isFirstLook);
  const commands = lookUps.flatMap((phase) => formsOf(phase, options.isAllowed).slice(0, 1))
    .filter(({ share, text }) => share >= 0.3 && !text.includes("<value>")).slice(0, MAX_QUERIES).map(lineOf);
  const tools = lookUps.filter(({ turns }) =>
    turns.every(({ operations }) => operations.every(({ command }) => !command))
  );
  const work = phases.find(({ key }) => key === WORK) ?? (commands.length + tools.length > 0 ? lookUps[0] : undefined);
  const say = TEXT(options.language);
  const steps = stages.map((stage) =>
    stage.flatMap((phase, at): StepFile | never[] => {
      if (phase === work) return workStep(commands, tools.map(({ key }) => `\n${say.use(key)}`).join(""));
      if (isLookUp(phase.key) && (isFirstLook(phase) || !isAwaited(phase.key))) return [];
      const step = stepOf(phase, options);
      const copies = stage.filter((other) => other === phase).length;
      if (step?.kind !== "agent" || copies === 1) return step ?? [];
      return { ...step, prompt: `${say.share(at - stage.indexOf(phase) + 1, copies)}\n{{input}}\n` };
    })
  ).filter((stage) => stage.length > 0);
  return steps.length > 0 ? steps : [[workStep()]];
}
