// The real dispatcher and folder, in this process, with a scripted launcher.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { dispatch } from "../../lib/brain/headless.ts";
import { statusOf } from "../../lib/brain/moves.ts";
import { resumeRun, setupFrom } from "../../lib/brain/resume.ts";
import { BrainRun } from "../../lib/brain/run.ts";
import { Sandbox } from "../support/sandbox.ts";

export const task = (id, title, ...lines) => [`## Task ${id}: ${title}`, ...lines, `Do ${title}.`].join("\n");
export const go = (...tasks) => ["Status: CONTINUE", "## Analysis\nThere is work to do.", ...tasks].join("\n\n");
export const ask = (question) => `Status: ASK_USER\n\n## Question\n${question}`;
export const done = (summary = "All done.") => `Status: DONE\n\n## Summary\n${summary}`;

/** What `fakeHost` is given for a worker that succeeds. */
export const REPORTS = { write: { "{{Write your report to (.*)}}": "I did it.\nResult: OK\n" } };

/** A script for `fakeHost`: the brain's reply for each round, after the given rules for workers. */
export function script(decisions, workers = {}) {
  return {
    ...workers,
    "Do the task": REPORTS,
    ...Object.fromEntries(decisions.map((text, i) => [`decision for round ${i + 1}.`, text])),
  };
}

export const folderOf = (box) => join("Notes/auto", readdirSync(box.path("Notes/auto")).sort()[0]);

/** The text of all the first run's notes. */
export const notes = (box) =>
  readdirSync(box.path(folderOf(box))).filter((name) => name.endsWith(".md"))
    .map((name) => box.read(join(folderOf(box), name))).join("\n");

export const OK = { report: "I did it.\nResult: OK\n" };
export const FAILED = { report: "It broke.\nResult: FAILED\n" };

/**
 * `decisions` has the brain's reply for each round, and `workers` a reply for a task's name. A reply is a text,
 * `{ text, report, fail, model, costUsd, denials }`, a function that gives one, or a list with one for each call.
 */
export class Stage extends Sandbox {
  calls = [];
  scope = {
    home: this.moHome,
    project: { id: "p", identity: this.project, name: "project", root: this.project, isHome: false },
  };
  run;
  onEvent = () => {};
  #tasks = new Map();

  constructor(public decisions = [], public workers = {}) {
    super();
  }

  get brainCalls() {
    return this.calls.filter(({ access }) => access === "read");
  }

  get workerCalls() {
    return this.calls.filter(({ access }) => access === "edit");
  }

  get status() {
    return statusOf(this.run.state);
  }

  get files() {
    return readdirSync(this.run.folder).filter((name) => !name.startsWith(".")).sort();
  }

  note(name) {
    return this.read(join(this.run.folder, name));
  }

  /** The roster's rows, as lists of cells. */
  get roster() {
    return this.note("agents.md").split("\n").filter((line) => line.startsWith("|")).slice(2)
      .map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()));
  }

  async #launch(request) {
    const session = request.resume ?? crypto.randomUUID();
    const name = /(R\d+-T\d+)-task\.md/.exec(request.prompt)?.[1] ?? this.#tasks.get(session);
    const round = this.run.state.goal.earlierRounds + this.run.state.rounds.length;
    this.#tasks.set(session, name);
    this.calls.push({ ...request, session, name });
    request.onSession(session);
    const script = name ? this.workers[name] ?? OK : this.decisions[round];
    let reply = Array.isArray(script) ? script.length > 1 ? script.shift() : script[0] : script;
    if (typeof reply === "function") reply = await reply(request);
    const { text = "Finished.", report, fail, costUsd = 0.01, denials = [], model } = typeof reply === "string"
      ? { text: reply }
      : reply;
    if (report) this.write(join(this.run.folder, `${name}-report.md`), report);
    const resolved = `claude-${request.model}-5`;
    const models = { requested: request.model, resolved, answered: [model ?? resolved] };
    const facts = { text, session, usage: { input: 100, cachedInput: 0, output: 20 }, costUsd, models, denials };
    return fail
      ? { ...facts, ok: false, failure: { cause: fail, message: `Scripted ${fail}.` } }
      : { ...facts, ok: true };
  }

  async #drive(run, options) {
    this.run = run;
    run.onEvent = (event) => this.onEvent(event);
    const launcher = { host: "claude", reportsCost: true, launch: (request) => this.#launch(request) };
    await dispatch(run, { launcher, ...options }).finally(() => run.close());
  }

  async start(
    goal = "Tidy the export",
    { autonomous = false, person = undefined, signal = undefined, ...changes } = {},
  ) {
    const setup = setupFrom({ driver: "headless", ...changes });
    await this.#drive(await BrainRun.create(this.scope, setup, { goal, autonomous, cwd: this.project }), {
      person,
      signal,
    });
  }

  async resume(
    text = "",
    { folder = this.run.folder, confirm = (concern) => Promise.reject(new Error(concern)), ...changes } = {},
  ) {
    await this.#drive(
      await resumeRun(this.scope, folder, { changes: { driver: "headless", ...changes }, words: { text }, confirm }),
      {},
    );
  }
}
