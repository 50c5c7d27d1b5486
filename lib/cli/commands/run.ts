import { availableHost } from "../../hosts/launcher.ts";
import { DEFAULT_HOST } from "../../hosts/profiles.ts";
import { callersIn } from "../../run/conversation/caller.ts";
import { dropNote } from "../../run/conversation/driver.ts";
import type { Setup } from "../../run/engine/events.ts";
import { staleSteps } from "../../run/engine/revision.ts";
import { stepsThatAre } from "../../run/engine/state.ts";
import { parseAnswers } from "../../run/headless/answers.ts";
import { DEFAULT_JOBS, DEFAULT_TIMEOUT_SECONDS, needsHost } from "../../run/headless/driver.ts";
import { findRun } from "../../run/listing.ts";
import { Run } from "../../run/run.ts";
import { currentVersion, findRunnable, type Runnable } from "../../run/source.ts";
import { usageError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { surroundings } from "../../system/surroundings.ts";
import { suggest } from "../../text/spelling.ts";
import type { HostName } from "../../turns/turn.ts";
import { IGNORED } from "../../workflow/checks/later_keys.ts";
import { buildGraph } from "../../workflow/graph.ts";
import { formatProblem } from "../../workflow/problem.ts";
import { readWorkflowFile } from "../../workflow/read_file.ts";
import { commandsOf, type Workflow } from "../../workflow/workflow.ts";
import { positiveInteger, positiveNumber, projectCommand, repeated, scopeOf } from "../command.ts";
import { HOST_OPTION, MAX_COST_OPTION, readAssignment } from "../launch_options.ts";
import { print, printJson, warn } from "../output.ts";
import { changeOf, confirmRepeats, confirmStrangersRun, confirmTrust, inheritedText } from "../run_consent.ts";
import { driveWithProgress, type HeadlessOptions, printOutcome } from "../run_headless.ts";
import { consentText } from "../workflow_consent.ts";

interface Options extends HeadlessOptions {
  host?: HostName;
  dryRun?: true;
  maxCost?: number;
  allow?: string[];
  with?: string[];
  answer?: string[];
  taskFile?: string;
}

/** The optional steps that `--with` names, and those asked for `earlier` in the run. */
function includedSteps(workflow: Workflow, named: string[], earlier: string[]): string[] {
  const optional = workflow.composition.steps.filter((step) => step.optional).map(({ id }) => id);
  const stray = named.find((id) => !optional.includes(id));
  if (stray === undefined) return optional.filter((id) => named.includes(id) || earlier.includes(id));
  const known = optional.length > 0 ? `The optional steps are ${optional.join(", ")}.` : "This workflow has none.";
  throw usageError(`Cannot use --with ${stray}: there is no such optional step`, suggest(stray, optional, known));
}

/** The flags, over what the run had before. */
function setupFor({ workflow, path }: Runnable, options: Options, before?: Setup): Setup {
  const usual = before?.host ?? callersIn(surroundings.env.toObject())[0]?.host;
  return {
    driver: "headless",
    host: needsHost(workflow) ? options.host ?? availableHost(usual) ?? usual ?? DEFAULT_HOST : undefined,
    source: path,
    workflow,
    allow: [...new Set([...before?.allow ?? [], ...options.allow ?? []])],
    maxCostUsd: options.maxCost ?? before?.maxCostUsd,
    include: includedSteps(workflow, options.with ?? [], before?.include ?? []),
  };
}

function printPlan(
  { workflow, host, include = [] }: Setup,
  runnable: Runnable,
  { json }: Options,
  kept: string[] = [],
): void {
  const { trusted, changed } = runnable;
  const unasked = workflow.composition.steps.filter(({ id, optional }) =>
    optional && ![...include, ...kept].includes(id)
  ).map(({ id }) => id);
  if (json) {
    const steps = Object.fromEntries(
      workflow.composition.steps.map((
        { id },
      ) => [id, kept.includes(id) ? "succeeded" : unasked.includes(id) ? "skipped" : "pending"]),
    );
    const plan = { levels: buildGraph(workflow).levels, commands: commandsOf(workflow) };
    return printJson({ dry_run: true, workflow: workflow.name, host: host ?? null, trusted, changed, steps, ...plan });
  }
  print(`${workflow.name} would run ${host ? `on ${host}` : "with no model"}. Nothing was run.`, "bold");
  const notes = [
    changeOf(runnable),
    unasked.length > 0 && `Optional, and left out unless --with names it: ${unasked.join(", ")}`,
    kept.length > 0 && `Already done, and not repeated: ${kept.join(", ")}`,
  ];
  print(`\n${[consentText(workflow), ...notes].filter(Boolean).join("\n\n")}`);
  if (changed) print("\nIt has changed since you accepted it, so mo would ask first.", "yellow");
  if (!trusted) print("\nIt is not trusted yet, so mo would ask first.", "yellow");
}

/** A step whose `folder` is ignored runs somewhere else than its file says, which must not come as a surprise. */
function warnOfIgnored({ path }: Runnable): void {
  const problems = path.startsWith("built-in:") ? [] : readWorkflowFile(path).problems;
  for (const problem of problems) if (problem.message.endsWith(IGNORED)) warn(formatProblem(problem));
}

async function start(scope: Scope, name: string, task: string, options: Options): Promise<void> {
  const runnable = findRunnable(scope, name);
  const [setup, answers] = [setupFor(runnable, options), parseAnswers(runnable.workflow, options.answer ?? [])];
  warnOfIgnored(runnable);
  if (options.dryRun) return printPlan(setup, runnable, options);
  await confirmTrust(runnable, options);
  const run = await Run.create(scope, setup, { task, cwd: surroundings.cwd() });
  await driveWithProgress(run, answers, options).finally(() => run.close());
  printOutcome(run, options);
}

async function resume(run: Run, options: Options): Promise<void> {
  const { scope, state } = run;
  const runnable = currentVersion(scope, state.setup);
  const answers = parseAnswers(runnable.workflow, options.answer ?? []);
  warnOfIgnored(runnable);
  const isOwn = await run.isOwn();
  // An optional step that a conversation tried was asked for, so the run must not go on without it.
  const include = [...state.setup.include ?? [], ...stepsThatAre(state, "failed")];
  const setup = setupFor(runnable, options, isOwn ? { ...state.setup, include } : undefined);
  const graph = buildGraph(runnable.workflow);
  const stale = staleSteps(state, graph, run.lostSteps());
  const kept = stepsThatAre(state, "succeeded").filter((id) =>
    !stale.has(id) && graph.nodes.get(id)?.owners.length === 0
  );
  if (options.dryRun) {
    printPlan(setup, runnable, options, kept);
    if (!isOwn && !options.json) print(`\n${inheritedText(run)}`);
    return;
  }
  if (state.end?.status !== "succeeded" || stale.size > 0) {
    if (!isOwn) await confirmStrangersRun(run, runnable.workflow, options);
    await confirmRepeats(run, runnable.workflow, options);
    await confirmTrust(runnable, options);
    dropNote(run);
    await run.resume(setup);
    await driveWithProgress(run, answers, options);
  }
  for (const id of options.with ?? []) {
    if (state.steps.get(id)?.passedOver) warn(`The run had gone past step ${id} already, so it was not done.`);
  }
  for (const [id, unused] of answers) {
    if (unused.length > 0 && kept.includes(id)) warn(`Step ${id} had been answered already, and that answer stands.`);
  }
  printOutcome(run, options);
}

export default projectCommand("run", "Run a workflow without a conversation", [
  'mo run bug-fix-workflow "login fails on an empty password" --allow "Bash(npm test*)"',
  "mo run ./release.yaml --dry-run",
  "mo run --resume last --answer approve=approve",
])
  .argument("[workflow]", "its name, or the path of its file")
  .argument("[task...]", "what to do: {{input}} in prompts, MO_INPUT in commands")
  .option("--task-file <file>", "read the task from a file, or from stdin with -")
  .option("--resume <run>", "go on with a run: its id, or last")
  .addOption(HOST_OPTION)
  .option("--yes", "accept the workflow, its commands and any repeat of one without being asked")
  .option("--dry-run", "show what would run, and run nothing")
  .option("--jobs <n>", `steps to run at once (default: ${DEFAULT_JOBS})`, positiveInteger)
  .option(
    "--timeout <seconds>",
    `for a step with none of its own (default: ${DEFAULT_TIMEOUT_SECONDS})`,
    positiveNumber,
  )
  .addOption(MAX_COST_OPTION)
  .option("--allow <rule>", "permit the agents more than editing the project; repeatable", repeated)
  .option("--with <step>", "do this optional step too; repeatable", repeated)
  .option("--answer <step=value>", "answer an input step, or a field with STEP.FIELD=VALUE; repeatable", repeated)
  .action(async (name, words, options) => {
    const scope = scopeOf(options);
    if (options.resume === undefined) {
      if (name === undefined) {
        throw usageError("Cannot run without a workflow", "Name one from `mo list`, or use --resume.");
      }
      return start(scope, name, await readAssignment("task", words, options.taskFile), options);
    }
    if (name !== undefined || options.taskFile !== undefined) {
      throw usageError("A resumed run keeps its workflow and task", "Leave them out, or start a new run.");
    }
    const run = await Run.open(scope, findRun(scope, options.resume, surroundings.cwd()));
    await resume(run, options).finally(() => run.close());
  });
