import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { statusesOf, statusOf } from "../../lib/run/engine/state.ts";
import { Run } from "../../lib/run/run.ts";
import { ancestorsOf, buildGraph, descendantsOf } from "../../lib/workflow/graph.ts";
import { validateWorkflow } from "../../lib/workflow/validator.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { router, scopeIn, step, yamlOf } from "../workflow/builders.ts";
import { agentStep, createRun, driveConversation, driveHeadless, labelled } from "./scripted.ts";

const SEED = Number(Deno.env.get("MO_TEST_SEED") ?? 20260301);
const MAX_LOOPS = 2;

const sketch = fc.record({
  kind: fc.constantFrom("agent", "agent", "generate", "tool", "classify", "input"),
  after: fc.array(fc.nat(), { maxLength: 3 }),
  targets: fc.array(fc.nat(), { minLength: 2, maxLength: 3 }),
  fallback: fc.constantFrom(undefined, undefined, "f0", "f1"),
  fails: fc.constantFrom(false, false, false, false, false, false, true),
  loops: fc.constantFrom(0, 1, 1, 2, 3),
  pick: fc.nat(),
  delay: fc.nat(2),
});

function stepFrom({ kind, after, targets, fallback }, i, count) {
  const [id, before] = [`s${i}`, i === 0 ? [] : [...new Set(after.map((n) => `s${n % i}`))]];
  const more = fallback ? { on_failure: fallback } : {};
  if (kind === "agent") return agentStep(id, before, more);
  if (kind === "generate") return step(id, before, more);
  if (kind === "tool") return step(id, before, { ...more, kind, tool: "scripted", params: {} });
  return {
    ...router(id, before, Object.fromEntries(targets.map((n, at) => [`c${at}`, `s${n % count}`]))),
    ...more,
    kind,
  };
}

/** A workflow, and what each of its steps will do. */
const scenario = fc.tuple(fc.array(sketch, { minLength: 1, maxLength: 12, size: "max" }), fc.boolean())
  .map(([sketches, fallbackFails]) => {
    const steps = sketches.map((it, i) => stepFrom(it, i, sketches.length));
    const used = new Set(steps.map(({ on_failure }) => on_failure));
    if (used.has("f0")) steps.push(step("f0", [], { on_failure: "f1" }));
    if (used.has("f0") || used.has("f1")) steps.push(step("f1"));
    const { workflow } = validateWorkflow(yamlOf(steps, { max_loops: MAX_LOOPS }), "random.yaml");
    const plans = {
      f0: { fails: fallbackFails },
      f1: {},
      ...Object.fromEntries(sketches.map((it, i) => [`s${i}`, it])),
    };
    return workflow && { workflow: labelled(workflow), graph: buildGraph(workflow), plans };
  }).filter(Boolean);

const forwardPick = ({ forwardRoutes }, { pick }) => forwardRoutes[pick % forwardRoutes.length];

function verdictOf({ graph, plans }, id, run) {
  const [node, plan] = [graph.nodes.get(id), plans[id]];
  if (plan.fails || !node.step.route) return !plan.fails;
  const loops = node.loopRoutes.length > 0 && run.state.steps.get(id).loops < plan.loops;
  return (loops ? node.loopRoutes[0] : forwardPick(node, plan) ?? node.loopRoutes[0]).when;
}

/** The final states, worked out from the rules alone, with no events and no order. */
function expectedStates({ graph, plans }) {
  const states = {};
  const own = (node, plan = plans[node.id]) => {
    const overruns = node.loopRoutes.length > 0 && (plan.loops > MAX_LOOPS || node.forwardRoutes.length === 0);
    return plan.fails || overruns ? "failed" : "succeeded";
  };
  for (const node of graph.levels.flat().map((id) => graph.nodes.get(id))) {
    const ran = node.dependencies.filter((id) => states[id] === "succeeded");
    const chosen = node.routers.filter((id) => ran.includes(id)).map((id) =>
      forwardPick(graph.nodes.get(id), plans[id]).to
    );
    const onBranch = (target) => ran.some((id) => id === target || ancestorsOf(graph, id).has(target));
    const routed = node.routers.length === 0 || chosen.includes(node.id) ||
      (chosen.length > 0 && chosen.every(onBranch));
    if (node.dependencies.some((id) => /failed|blocked/.test(states[id]))) states[node.id] = "blocked";
    else states[node.id] = routed && (ran.length > 0 || node.dependencies.length === 0) ? own(node) : "skipped";
  }
  for (const node of graph.fallbacks.map((id) => graph.nodes.get(id))) {
    states[node.id] = node.owners.some((id) => states[id] === "failed") ? own(node) : "skipped";
  }
  return states;
}

function decider(scenario, starts = []) {
  const { graph, plans } = scenario;
  const inFlight = new Set();
  return async (id, run) => {
    starts.push(id);
    assert.ok(starts.length < 2000, "the run does not end");
    const mustWaitFor = graph.nodes.get(id).owners.length ? graph.levels.flat() : [id, ...ancestorsOf(graph, id)];
    assert.deepEqual(mustWaitFor.filter((other) => inFlight.has(other)), [], `${id} started early`);
    inFlight.add(id);
    for (let ticks = (plans[id].delay ?? 0) * 25; ticks > 0; ticks--) await null;
    inFlight.delete(id);
    return verdictOf(scenario, id, run);
  };
}

function assertStartsInOrder({ graph }, starts, states) {
  const looped = new Set(
    [...graph.nodes.values()].flatMap(({ loopRoutes }) => loopRoutes).flatMap((
      { to },
    ) => [to, ...descendantsOf(graph, to)]),
  );
  for (const [id, { dependencies }] of graph.nodes) {
    const count = starts.filter((other) => other === id).length;
    const ran = /succeeded|failed/.test(states[id]);
    assert.ok(looped.has(id) ? count >= Number(ran) : count === Number(ran), `${id} started ${count} times`);
    for (const before of ran ? dependencies : []) {
      assert.ok(starts.lastIndexOf(before) < starts.lastIndexOf(id), `${id} started before ${before}`);
    }
  }
}

slowTest("every run ends in the states that the rules give, on both drivers, with no step early or twice", async () => {
  using box = new Sandbox();
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(scenario, fc.integer({ min: 1, max: 4 }), async (scenario, jobs) => {
      const [expected, headless, spoken] = [expectedStates(scenario), [], []];
      const run = await createRun(box, scenario.workflow);
      await driveHeadless(run, decider(scenario, headless), { jobs }).finally(() => run.close());
      const reply = await driveConversation(box, scenario.workflow, decider(scenario, spoken));
      for (const [{ state }, starts] of [[run, headless], [reply.run, spoken]]) {
        assert.deepEqual(statusesOf(state), expected);
        assert.equal(statusOf(state), Object.values(expected).includes("failed") ? "failed" : "succeeded");
        assertStartsInOrder(scenario, starts, expected);
      }
      for (const [id, { status, loops }] of run.state.steps) seen.add(`${id[0]} ${loops ? "looped " : ""}${status}`);
    }),
    { seed: SEED, numRuns: 300 },
  );
  const wanted = [
    "s succeeded",
    "s skipped",
    "s blocked",
    "s looped succeeded",
    "s looped failed",
    "f succeeded",
    "f failed",
  ];
  assert.deepEqual(wanted.filter((kind) => !seen.has(kind)), [], "the random workflows miss a case");
});

slowTest("a kill after any event, or in the middle of writing one, resumes to the same result", async () => {
  using box = new Sandbox();
  await fc.assert(
    fc.asyncProperty(scenario, async (scenario) => {
      const whole = await createRun(box, scenario.workflow);
      await driveHeadless(whole, decider(scenario)).finally(() => whole.close());
      const lines = box.read(whole.files.journal).split(/(?<=\n)/);
      for (let kept = 2; kept < lines.length; kept++) {
        const folder = join(box.project, "killed");
        cpSync(whole.files.folder, folder, { recursive: true });
        box.write(join(folder, "journal.jsonl"), lines.slice(0, kept).join("") + lines[kept].slice(0, kept % 2 * 20));
        const run = await Run.open(scopeIn(box), folder);
        const [before, starts] = [statusesOf(run.state), []];
        await run.resume(run.state.setup);
        await driveHeadless(run, decider(scenario, starts)).finally(() => run.close());
        assert.deepEqual(statusesOf(run.state), statusesOf(whole.state));
        assert.equal(box.read(run.files.result), box.read(whole.files.result));
        const hasLoops = [...scenario.graph.nodes.values()].some(({ loopRoutes }) => loopRoutes.length > 0);
        if (!hasLoops) assert.deepEqual(starts.filter((id) => id[0] === "s" && before[id] === "succeeded"), []);
      }
    }),
    { seed: SEED, numRuns: 40 },
  );
});
