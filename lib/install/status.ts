// How things stand in a project, and the one thing most worth doing. It changes nothing and creates nothing.
import { JOURNAL_FILE } from "../brain/file_names.ts";
import { listBrainRuns } from "../brain/listing.ts";
import { readyViews } from "../drafts/proposals.ts";
import { fileNews } from "../drafts/rules/wording.ts";
import { hasStore } from "../memory/mod.ts";
import { viewContext } from "../patterns/view.ts";
import { assertReadable, isIgnored, readPolicy } from "../projects/policy.ts";
import { loadRules } from "../rules/load.ts";
import { isHeld } from "../run/journal.ts";
import { listRuns } from "../run/listing.ts";
import { RunFiles } from "../run/run_files.ts";
import { type Health, healthOf } from "../stats/health/health.ts";
import { loadHistory } from "../stats/history.ts";
import { describeError } from "../system/errors.ts";
import { join } from "../system/path.ts";
import { isPaused } from "../system/pauses.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import { plural } from "../text/columns.ts";
import type { HostName } from "../turns/turn.ts";
import { loadLibrary } from "../workflow/library.ts";
import { hookedFolders } from "./host_folders.ts";

export interface NextStep {
  reason: string;
  command: string;
}

export interface Status {
  /** The hosts that have mo's hooks. */
  hosts: HostName[];
  recording: "on" | "paused" | "ignored" | "unknown";
  patterns: { all: number; turns: number; ready: number };
  workflows: { own: number; starters: number; untrusted: number; broken: number };
  rules: { in_force: number; proposed: number };
  unfinished: NextStep[];
  failingCommands: Health["commands"];
  /** What could not be read. */
  problems: string[];
  next: NextStep | undefined;
}

const STORE_WAIT_MS = 2000;
const RECENT_RUNS = 10;
/** A run left for longer has been given up. */
const RECENT_MS = 7 * 24 * 3600_000;

function recordingOf({ home, project }: Scope): Status["recording"] {
  const policy = readPolicy(home);
  assertReadable(project, policy);
  if (isIgnored(project, policy)) return "ignored";
  return isPaused(policy.pauses) ? "paused" : "on";
}

async function learnedIn(scope: Scope): Promise<{ patterns: Status["patterns"]; health: Health }> {
  const history = await loadHistory(scope, { waitMs: STORE_WAIT_MS });
  const turns = history.patterns.reduce((sum, { total }) => sum + total, 0);
  const ready = readyViews(history, viewContext(scope)).length;
  return { patterns: { all: history.patterns.length, turns, ready }, health: healthOf(scope, history) };
}

function countWorkflows(scope: Scope): Status["workflows"] {
  const { entries, broken } = loadLibrary(scope);
  const trusted = entries.filter(({ trusted, changed }) => trusted && !changed);
  const starters = trusted.filter(({ source }) => source === "built-in").length;
  return {
    own: trusted.length - starters,
    starters,
    untrusted: entries.length - trusted.length,
    broken: broken.length,
  };
}

async function unfinishedRuns(scope: Scope, cwd: string): Promise<NextStep[]> {
  const isOpen = (status: string, time: string): boolean =>
    (status === "waiting" || status === "running") && surroundings.now() - Date.parse(time) < RECENT_MS;
  const stateOf = (status: string): string => status === "waiting" ? "waits for your answer" : "is unfinished";
  const found: NextStep[] = [];
  for (const { id, folder, workflow, status, driver, startedAt } of listRuns(scope, { cwd, limit: RECENT_RUNS }).runs) {
    if (!isOpen(status, startedAt) || await isHeld(new RunFiles(folder).journal)) continue;
    // A conversation may still be at work on its run.
    const command = driver === "headless" ? `mo run --resume ${id}` : `mo runs ${id}`;
    found.push({ reason: `A run of ${workflow} ${stateOf(status)}`, command });
  }
  const [brain] = listBrainRuns(scope, cwd).runs;
  if (brain && isOpen(brain.status, brain.updatedAt) && !await isHeld(join(brain.folder, JOURNAL_FILE))) {
    const command = `mo brain ${brain.driver === "headless" ? "resume" : "status"} ${brain.id}`;
    found.push({ reason: `A brain run ${stateOf(brain.status)}`, command });
  }
  return found;
}

function pressingStep(
  { hosts, recording, patterns, workflows, rules, unfinished, problems }: Omit<Status, "next" | "failingCommands">,
): NextStep | undefined {
  const steps: [unknown, string, string][] = [
    [problems.length, "Something cannot be read", "mo doctor"],
    [hosts.length === 0, "mo is not installed, so no conversation gets your rules or workflows", "mo install"],
    ...unfinished.map(({ reason, command }): [unknown, string, string] => [true, reason, command]),
    [workflows.broken, `${plural(workflows.broken, "workflow file")} cannot be used`, "mo validate"],
    [workflows.untrusted, `Read and accept ${plural(workflows.untrusted, "workflow")} of this project`, "mo trust"],
    [rules.proposed, `mo proposes ${plural(rules.proposed, "rule")}`, "mo review"],
    [patterns.ready, `${plural(patterns.ready, "routine")} could become a workflow`, "mo review"],
    [recording === "paused", "Nothing is recorded during the pause", "mo pause --off"],
    [
      recording === "on" && patterns.all === 0,
      "Find rules and routines in your past conversations, or just keep working",
      // Only on a terminal does the review read them.
      surroundings.stdout.isTerminal() ? "mo review" : "mo scan",
    ],
  ];
  const [, reason, command] = steps.find(([applies]) => applies) ?? [];
  return reason && command ? { reason, command } : undefined;
}

function healthStep({ workflows: { length: count } }: Health): NextStep | undefined {
  return count > 0
    ? { reason: `mo has ${plural(count, "suggestion")} for your workflows`, command: "mo review" }
    : undefined;
}

/** A part that cannot be read becomes one of the `problems`, and the rest is still told. */
export async function loadStatus(scope: Scope, cwd: string): Promise<Status> {
  const problems: string[] = [];
  const attempt = async <T>(read: () => T | Promise<T>, otherwise: T): Promise<T> => {
    try {
      return await read();
    } catch (error) {
      if (!problems.includes(describeError(error))) problems.push(describeError(error));
      return otherwise;
    }
  };
  const recording = await attempt(() => recordingOf(scope), "unknown");
  const none = {
    patterns: { all: 0, turns: 0, ready: 0 },
    health: { workflows: [], rules: [], commands: [], checks: [] },
  };
  const { patterns, health } = await attempt(() => hasStore(scope.home) ? learnedIn(scope) : none, none);
  const book = await loadRules(scope);
  problems.push(...book.files.flatMap((file) => file.faults.length > 0 ? fileNews(file, "en") : []));
  const state = {
    hosts: hookedFolders().map(({ host }) => host),
    recording,
    patterns,
    workflows: await attempt(() => countWorkflows(scope), { own: 0, starters: 0, untrusted: 0, broken: 0 }),
    rules: { in_force: book.rules.length, proposed: health.rules.length },
    unfinished: await attempt(() => unfinishedRuns(scope, cwd), []),
    problems,
  };
  return { ...state, failingCommands: health.commands, next: pressingStep(state) ?? healthStep(health) };
}
