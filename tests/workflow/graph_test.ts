import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ancestorsOf, buildGraph, descendantsOf, nodeOf } from "../../lib/workflow/graph.ts";
import { router, step } from "./builders.ts";

const graphOf = (steps) => buildGraph({ composition: { steps } });

Deno.test("a forward route's target waits for its router, and a fallback is no starting step", () => {
  const graph = graphOf([
    step("b"),
    router("r", [], { x: "a", y: "b" }),
    step("a", [], { on_failure: "f" }),
    step("f"),
  ]);
  assert.deepEqual(graph.levels, [["r"], ["b", "a"]]);
  assert.deepEqual([nodeOf(graph, "a").routers, graph.fallbacks, nodeOf(graph, "f").owners], [["r"], ["f"], ["a"]]);
});

Deno.test("a route to an ancestor is a loop and delays nothing, in whatever order the steps are listed", () => {
  const steps = [
    router("s", [], { go: "a" }),
    router("a", [], { go: "b" }),
    step("b"),
    router("c", ["b"], { no: "a", ok: "z" }),
    step("z"),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(steps, { minLength: steps.length }), (shuffled) => {
      const graph = graphOf(shuffled);
      assert.deepEqual(graph.levels, [["s"], ["a"], ["b"], ["c"], ["z"]]);
      assert.deepEqual(nodeOf(graph, "c").loopRoutes, [{ when: "no", to: "a" }]);
    }),
    { seed: 1 },
  );
});

Deno.test("whatever the routes, loops lead to ancestors and every step comes after what it waits for", () => {
  const links = fc.array(fc.tuple(fc.array(fc.nat(), { maxLength: 2 }), fc.array(fc.nat(), { maxLength: 2 })), {
    minLength: 1,
  });
  fc.assert(
    fc.property(links, (all) => {
      const graph = graphOf(
        all.map(([needs, targets], i) =>
          router(`s${i}`, i ? needs.map((n) => `s${n % i}`) : [], targets.map((n) => `s${n % all.length}`))
        ),
      );
      assert.deepEqual(graph.stuck, []);
      for (const { id, depth, dependencies, loopRoutes } of graph.nodes.values()) {
        assert.ok(dependencies.every((before) => nodeOf(graph, before).depth < depth));
        assert.ok(loopRoutes.every(({ to }) => to === id || ancestorsOf(graph, id).has(to)));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a chain far longer than the stack is deep is analysed", () => {
  const graph = graphOf(Array.from({ length: 30_000 }, (_, i) => step(`s${i}`, i ? [`s${i - 1}`] : [])));
  assert.deepEqual([graph.levels.length, descendantsOf(graph, "s0").size], [30_000, 29_999]);
});
