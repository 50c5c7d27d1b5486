// What a model is told about a step: its prompt, the task, and what the steps before it produced.
import { clip } from "../text/printable.ts";
import { nodeOf } from "../workflow/graph.ts";
import { fillTemplate, placeholdersIn } from "../workflow/template.ts";
import { neighboursOf, stateOf, stepOf, stepsThatAre } from "./engine/state.ts";
import type { RunView } from "./run.ts";

/** The bytes of one value, and of all together, that go into a prompt. The rest is named by its file. */
const ROOM = { headless: { each: 16_000, all: 60_000 }, conversation: { each: 1500, all: 4000 } };

/** Puts a run's values into one prompt. */
export class Values {
  readonly #run: RunView;
  readonly #each: number;
  #left: number;

  constructor(run: RunView) {
    this.#run = run;
    ({ each: this.#each, all: this.#left } = ROOM[run.state.setup.driver]);
  }

  #text(path: string, what: string): string {
    const size = this.#run.files.size(path) ?? 0;
    if (size > Math.min(this.#each, this.#left)) return `[${what} is long (${size} bytes). Read it from ${path}]`;
    this.#left -= size;
    const text = this.#run.files.read(path).trimEnd();
    return text || this.#run.state.setup.driver === "headless" ? text : `[${what}, from this conversation]`;
  }

  task(): string {
    return this.#text(this.#run.files.task, "the user's request");
  }

  /** `earlier` asks for what the step gave before a loop reset it. */
  output(id: string, { earlier = false } = {}): string {
    const { state, files } = this.#run;
    const status = state.steps.get(id)?.status;
    if (!status || status === "skipped" || status === "blocked") return "";
    // In a conversation a step may be handed out along with the one before it, whose file is then an old one.
    const isToCome = state.setup.driver === "conversation" && !earlier && status !== "succeeded" && status !== "failed";
    const what = `the output of step ${id}`;
    return isToCome ? `[${what}, from this conversation]` : this.#text(files.output(id), what);
  }

  /** A template of the step `id` with its values put in. */
  fill(id: string, template: string): string {
    const loopsBack = (other: string): boolean =>
      this.#run.state.graph.nodes.get(other)?.loopRoutes.some(({ to }) => to === id) ?? false;
    const usesTask = placeholdersIn(template).some(({ type }) => type === "input");
    const outputOf = (other: string): string =>
      loopsBack(other) && !this.#run.files.size(this.#run.files.output(other))
        ? ""
        : this.output(other, { earlier: loopsBack(other) });
    return fillTemplate(template, { input: usesTask ? this.task() : "", outputOf, steps: this.#run.state.graph.nodes });
  }
}

export function fenced(text: string, language = ""): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${text.trim()}\n${fence}`;
}

function block(tag: string, step: string, text: string): string[] {
  return text ? [`<${tag} step="${step}">\n${text}\n</${tag}>`] : [];
}

/** Rules as a model is shown them, or nothing if there are none. */
export function rulesText(rules: string[], scope = ""): string {
  if (rules.length === 0) return "";
  const lines = rules.map((rule) => `- ${rule.trim().replaceAll("\n", "\n  ")}`);
  return [`Keep these rules${scope}, unless the user's request says otherwise:`, ...lines].join("\n");
}

/** The steps whose outputs a step is given: its dependencies, or for a fallback every step that has ended. */
export function inputsOf({ state }: RunView, id: string): string[] {
  if (nodeOf(state.graph, id).owners.length > 0) return stepsThatAre(state, "failed", "succeeded");
  return neighboursOf(state, id, "dependencies");
}

/**
 * A step's whole prompt. With `inContext`, it is for the conversation's own model, which has seen the task, the rules
 * and every output, unless it has just taken the run over.
 */
export function promptFor(run: RunView, id: string, template: string, { inContext = false } = {}): string {
  const values = new Values(run);
  const used = placeholdersIn(template);
  const isUsed = (other: string): boolean => used.some((it) => it.type === "output" && it.step === other);
  const parts = [values.fill(id, template).trim()];
  if (!inContext) parts.push(rulesText([...run.state.setup.workflow.rules, ...stepOf(run.state, id).rules]));
  const task = inContext || used.some(({ type }) => type === "input") ? "" : values.task();
  if (task) parts.push(`This is one step of a larger task. Do only this step. The task:\n${task}`);
  for (const before of inputsOf(run, id)) {
    parts.push(...block("error", before, clip(stateOf(run.state, before).error ?? "", 600)));
    if (!inContext && !isUsed(before)) parts.push(...block("output", before, values.output(before)));
  }
  for (const router of stateOf(run.state, id).sentBackBy) {
    parts.push(`Step ${router} sent the work back to this step. Take its answer into account.`);
    if (!isUsed(router)) parts.push(...block("answer", router, values.output(router, { earlier: true })));
    if (!inContext && router !== id) parts.push(...block("earlier-output", id, values.output(id, { earlier: true })));
  }
  return parts.filter(Boolean).join("\n\n");
}

/** The outputs of several steps as a model is given them. */
export function outputsFor(run: RunView, ids: string[]): string {
  const values = new Values(run);
  return ids.flatMap((id) => block("output", id, values.output(id))).join("\n\n");
}
