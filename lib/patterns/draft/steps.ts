import { isWindows } from "../../system/path.ts";
import type { Language } from "../../text/language.ts";
import { isAgent, isChecking, isQuerying } from "../../turns/action_kinds.ts";
import type { StepFile } from "../../workflow/workflow.ts";
import { commonest, recurring } from "../majority.ts";
import { commandForms, unvaryingCommand } from "./command_form.ts";
import { LOOK, type Phase } from "./phases.ts";
import { type StepText, stepText } from "./step_text.ts";

const MAX_FILES = 4;
const MAX_COMMANDS = 6;

function commandsByTurn({ callsByTurn }: Phase, action: string): string[][] {
  return callsByTurn.map((calls) => calls.flatMap((call) => call.action === action ? call.command ?? [] : []))
    .filter((commands) => commands.length > 0);
}

/** The files of the project that most turns touched in this phase, or else the folders. */
function usualPlaces({ callsByTurn }: Phase): string[] {
  if (callsByTurn.length < 2) return [];
  const files = callsByTurn.map((calls) =>
    calls.flatMap(({ file }) => file && !/^(?:[/~$]|\.\.|\w:)|[{…]/.test(file) ? file : [])
  );
  const usual = recurring(files, 0.6);
  const folders = (): string[] =>
    recurring(files.map((list) => list.map((file) => file.replace(/[^/]*$/, "")).filter(Boolean)), 0.6);
  return (usual.length > 0 ? usual : folders()).slice(0, MAX_FILES);
}

/** What an agent was asked for, as far as that was the same each time: its whole task, or how the task began. */
function usualTask({ callsByTurn }: Phase): string | undefined {
  const tasks = callsByTurn.map((calls) => calls.flatMap(({ agent }) => agent?.task?.replace(/[{}]/g, "") ?? []));
  const openings = (task: string): string[] =>
    task.split(" ").map((_, n, words) => words.slice(0, n + 1).join(" ")).reverse();
  return recurring(tasks.map((list) => list.flatMap(openings)), 0.6).sort((a, b) => b.length - a.length)[0];
}

function textOf(phase: Phase, { language, edits }: StepContext): StepText {
  const withGit = phase.callsByTurn.filter((calls) => calls.some(({ action }) => action.startsWith("git ")));
  const onlyGit = phase.key === LOOK && !edits && withGit.length * 2 > phase.callsByTurn.length;
  const task = isAgent(phase.key) ? usualTask(phase) : undefined;
  if (phase.key === "Agent" && /review|审查|審查/i.test(task ?? "")) return stepText("Agent(review)", language);
  return stepText(
    onlyGit ? "Status" : phase.key,
    language,
    task?.includes(" ") || /[^ -~]/.test(task ?? "") ? task : undefined,
  );
}

interface StepContext {
  language: Language;
  /** Whether the routine edits files. */
  edits: boolean;
  /** For one of several agents started together: which, and of how many. */
  share: [number, number];
}

/** Windows PowerShell has no `&&`, and a step stops there at a `cd` that fails in any case. */
function forThisShell(command: string): string {
  return isWindows ? command.replace(/^(cd (?:"[^"]*"|\S+)) && /, "$1; ") : command;
}

function stepOf(phase: Phase, context: StepContext): StepFile {
  const { language, share: [nth, of] } = context;
  const { id, summary: description, prompt: task } = textOf(phase, context);
  const zh = language !== "en";
  const isEasyToUndo = isChecking(phase.key) || /^(?:install|git fetch)$/.test(phase.key);
  const cmd = isEasyToUndo && unvaryingCommand(phase.key, commandsByTurn(phase, phase.key));
  if (cmd) return { id, kind: "tool", description, tool: "shell", params: { cmd: forThisShell(cmd) } };

  const places = usualPlaces(phase).join(zh ? "、" : ", ");
  const prompt = [
    phase.isOptional &&
    (zh ? "仅在请求需要时才做这一步，否则跳过。" : "Do this only if the request calls for it; otherwise skip it."),
    task,
    of > 1 &&
    (zh
      ? `共有 ${of} 个 agent 同时进行：把请求分成 ${of} 个方面，你负责第 ${nth} 个。`
      : `${of} agents work at once: split the request into ${of} aspects and take number ${nth}.`),
    isQuerying(phase.key) && phase.callsByTurn.flat().every(({ command }) => !command) &&
    (zh ? `使用 ${phase.key}。` : `Use ${phase.key}.`),
    places && (zh ? `通常涉及：${places}` : `Usually involved: ${places}`),
    zh ? "请求：{{input}}" : "Request: {{input}}",
  ].filter(Boolean).join("\n") + "\n";
  if (isAgent(phase.key)) {
    const agents = phase.callsByTurn.flat().map(({ agent }) => agent);
    const model = commonest(agents.map((agent) => agent?.model));
    const type = commonest(agents.map((agent) => agent?.type)) ??
      (phase.key === "Explore" ? "Explore" : "general-purpose");
    return { id, kind: "agent", description, agent_type: type, ...(model && { model }), prompt };
  }
  const actions = recurring(phase.callsByTurn.map((calls) => calls.map(({ action }) => action)), 0.4);
  const commands = actions.flatMap((action) =>
    commandForms(action, commandsByTurn(phase, action)).slice(0, actions.length > 1 ? 1 : undefined)
  );
  return {
    id,
    kind: "agent",
    description,
    agent_type: "self",
    prompt,
    ...(commands.length > 0 && { commands: commands.slice(0, MAX_COMMANDS) }),
  };
}

/** Two phases that read the same to a model, such as `gh run list` then `gh run view`, are one step. */
function absorb(earlier: StepFile | undefined, step: StepFile): boolean {
  if (earlier?.kind !== "agent" || step.kind !== "agent" || step.agent_type !== "self") return false;
  earlier.commands = [...earlier.commands ?? [], ...step.commands ?? []].slice(0, MAX_COMMANDS);
  return true;
}

/** The steps for these stages, each depending on the stage before it. */
export function draftSteps(stages: Phase[][], language: Language): StepFile[] {
  const steps: StepFile[] = [];
  const edits = stages.flat().some(({ key }) => key === "Edit");
  let before: string[] = [];
  for (const stage of stages) {
    const ids: string[] = [];
    for (const [at, phase] of stage.entries()) {
      const share: StepContext["share"] = [
        at - stage.indexOf(phase) + 1,
        stage.filter((other) => other === phase).length,
      ];
      const step = stepOf(phase, { language, share, edits });
      if (absorb(steps.find(({ id }) => id === step.id), step)) continue;
      const base = step.id;
      for (let n = 2; steps.some(({ id }) => id === step.id); n++) step.id = `${base}_${n}`;
      steps.push({ ...step, ...(before.length > 0 && { depends_on: [...before] }) });
      ids.push(String(step.id));
    }
    if (ids.length > 0) before = ids;
  }
  return steps;
}
