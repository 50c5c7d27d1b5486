// MO_TEST_WORKFLOWS may name a folder of further workflows to take down every route.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { statusesOf, statusOf } from "../../lib/run/engine/state.ts";
import { yamlFilesIn } from "../../lib/workflow/folders.ts";
import { buildGraph } from "../../lib/workflow/graph.ts";
import { readWorkflowFile } from "../../lib/workflow/read_file.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { createRun, driveConversation, driveHeadless, labelled } from "./scripted.ts";

const folders = [join(ROOT, "workflows"), Deno.env.get("MO_TEST_WORKFLOWS")].filter(Boolean);
const paths = folders.flatMap((folder) => yamlFilesIn(folder).map((name) => join(folder, name)));

/** For each router, every forward choice, alone and after each loop; and all combinations of those. */
function everyRoute(graph) {
  return [...graph.nodes.values()].filter(({ step }) => step.route).reduce(
    (routes, { id, forwardRoutes, loopRoutes }) => {
      const ways = forwardRoutes.flatMap(({ when }) => [[when], ...loopRoutes.map((loop) => [loop.when, when])]);
      return routes.flatMap((route) => ways.map((way) => ({ ...route, [id]: way })));
    },
    [{}],
  );
}

async function onBothDrivers(box, workflow, route, failing = undefined) {
  const starts = [];
  const decide = (id, run) => id !== failing && (route[id]?.[run.state.steps.get(id).loops] ?? true);
  const run = await createRun(box, workflow);
  await driveHeadless(run, (id) => (starts.push(id), decide(id, run))).finally(() => run.close());
  const spoken = await driveConversation(box, workflow, decide);
  assert.deepEqual(statusesOf(spoken.run.state), statusesOf(run.state));
  return { status: statusOf(run.state), states: statusesOf(run.state), starts, output: box.read(run.files.result) };
}

for (const path of paths) {
  Deno.test(`${basename(path)} runs down every route, and into every fallback`, async () => {
    using box = new Sandbox();
    const workflow = labelled(readWorkflowFile(path).workflow);
    const graph = buildGraph(workflow);
    const reached = new Set();
    for (const route of everyRoute(graph)) {
      const { status, states, starts, output } = await onBothDrivers(box, workflow, route);
      assert.equal(status, "succeeded", JSON.stringify(route));
      assert.match(output, /^Output of /);
      assert.ok(
        starts.some((id) => graph.nodes.get(id).dependents.length === 0),
        `${JSON.stringify(route)} stops short`,
      );
      for (const [id, way] of Object.entries(route).filter(([id]) => states[id] === "succeeded")) {
        const targets = way.map((choice) => graph.nodes.get(id).step.route.find(({ when }) => when === choice).to);
        assert.equal(states[targets.at(-1)], "succeeded");
        if (way.length > 1) assert.equal(starts.filter((other) => other === targets[0]).length, 2);
      }
      for (const id of new Set(starts.filter((id) => !reached.has(id)))) {
        const fallback = graph.nodes.get(id).step.on_failure;
        const broken = await onBothDrivers(box, workflow, route, id);
        assert.equal(broken.status, "failed");
        assert.match(broken.output, fallback ? new RegExp(`^Output of ${fallback}`) : new RegExp(`^${id} failed: `));
        for (const ran of [id, fallback]) reached.add(ran);
      }
    }
    assert.deepEqual([...graph.nodes.keys()].filter((id) => !reached.has(id)), []);
  });
}

for (const path of paths.filter((path) => basename(path) === "bug-fix-workflow.yaml")) {
  Deno.test("in bug-fix-workflow, P0 and P1 both reach the end, and only P0 takes the urgent step", async () => {
    using box = new Sandbox();
    const workflow = labelled(readWorkflowFile(path).workflow);
    const [[last], [triage]] = [buildGraph(workflow).levels.at(-1), workflow.composition.steps];
    const urgent = triage.route.find(({ when }) => when === "P0").to;
    for (const [choice, state] of [["P0", "succeeded"], ["P1", "skipped"]]) {
      const { states } = await onBothDrivers(box, workflow, { [triage.id]: [choice] });
      assert.deepEqual([states[last], states[urgent]], ["succeeded", state]);
    }
  });
}
