// The engine's own cost on 1,000-step workflows, with a model that answers at once: scheduling, prompts, the journal
// with its flushes, and the output files. Exits 1 above 5 ms a step or 150 MB.
import process from "node:process";
import { type Launcher, NO_USAGE } from "../lib/hosts/launch.ts";
import { drive } from "../lib/run/headless/driver.ts";
import { Run, viewRun } from "../lib/run/run.ts";
import { parseWorkflow } from "../lib/workflow/workflow.ts";

const STEPS = 1000;
const LIMITS = { msPerStep: 5, megabytes: 150 };

const SHAPES: Record<string, (i: number) => number[]> = {
  chain: (i) => i === 0 ? [] : [i - 1],
  "fan-in": (i) => i === STEPS - 1 ? Array.from({ length: i }, (_, before) => before) : [],
  layers: (i) => i < 20 ? [] : [0, 7, 13].map((shift) => i - i % 20 - 20 + (i + shift) % 20),
};

const launcher: Launcher = {
  host: "claude",
  reportsCost: true,
  launch: () =>
    Promise.resolve({
      ...{ ok: true, text: `${"Some output. ".repeat(80)}\nResult: OK`, session: undefined, denials: [] },
      ...{ usage: { ...NO_USAGE, output: 200 }, costUsd: 0.001 },
      models: { requested: undefined, resolved: undefined, answered: [] },
    }),
};

async function measure(root: string, shape: string, before: (i: number) => number[]): Promise<number> {
  const steps = Array.from({ length: STEPS }, (_, i) => ({
    ...{ id: `s${i}`, kind: "agent", agent_type: "self", prompt: "Work on {{input}}" },
    depends_on: before(i).map((other) => `s${other}`),
  }));
  const workflow = parseWorkflow({ name: shape, description: shape, triggers: [shape], composition: { steps } });
  if (!workflow) throw new Error(`The ${shape} workflow is invalid`);
  const scope = { home: `${root}/home`, project: { id: "bench", identity: root, name: "bench", root, isHome: false } };
  const start = performance.now();
  const run = await Run.create(scope, { driver: "headless", source: "", workflow, allow: [] }, {
    task: "it",
    cwd: root,
  });
  await drive(run, { launcher, env: {} }).finally(() => run.close());
  const driven = performance.now();
  if (viewRun(root, run.files.folder).state.end?.status !== "succeeded") throw new Error(`The ${shape} run failed`);
  const perStep = (driven - start) / STEPS;
  console.log(
    `${shape.padEnd(7)} ${perStep.toFixed(2)} ms a step; read back in ${(performance.now() - driven).toFixed(0)} ms`,
  );
  return perStep;
}

const root = Deno.makeTempDirSync({ prefix: "mo-bench-" });
let slowest = 0;
try {
  for (const [shape, before] of Object.entries(SHAPES)) slowest = Math.max(slowest, await measure(root, shape, before));
} finally {
  Deno.removeSync(root, { recursive: true });
}
const peak = Math.max(process.resourceUsage().maxRSS * 1024, Deno.memoryUsage().rss) / 1e6;
console.log(`peak memory ${peak.toFixed(0)} MB, the runtime included`);
if (slowest > LIMITS.msPerStep || peak > LIMITS.megabytes) Deno.exit(1);
