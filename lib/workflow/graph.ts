import type { Route } from "./steps.ts";

/** What the graph needs of a step. */
export interface Linked {
  id: string;
  depends_on: readonly string[];
  on_failure?: string | undefined;
  route?: readonly Route[];
}

export interface GraphNode<S extends Linked = Linked> {
  id: string;
  step: S;
  /** What it waits for: its `depends_on` and its `routers`. A fallback waits for nothing. */
  dependencies: string[];
  dependents: string[];
  /** The steps with a forward route to it. */
  routers: string[];
  forwardRoutes: Route[];
  /** Its routes to itself or to an ancestor. They delay nothing. */
  loopRoutes: Route[];
  /** The steps whose `on_failure` it is. A step with owners is a fallback. */
  owners: string[];
  /** The length of the longest chain of dependencies before it. */
  depth: number;
}

export interface Graph<S extends Linked = Linked> {
  /** Every step, in the file's order. */
  nodes: Map<string, GraphNode<S>>;
  /** All steps but the fallbacks, in groups of equal depth. Those of the first group start at once. */
  levels: string[][];
  fallbacks: string[];
  /** The steps in or after a cycle, which are in no level. A valid workflow has none. */
  stuck: string[];
}

/** Everything that `next` leads to from `starts`, nearest first. A start is included only if it is led to. */
export function reach(starts: Iterable<string>, next: (id: string) => Iterable<string>): Set<string> {
  const found = new Set<string>();
  for (const start of starts) for (const id of next(start)) found.add(id);
  for (const from of found) for (const id of next(from)) found.add(id);
  return found;
}

export function nodeOf<S extends Linked>(graph: Pick<Graph<S>, "nodes">, id: string): GraphNode<S> {
  const node = graph.nodes.get(id);
  if (!node) throw new RangeError(`Cannot find the step "${id}" in its graph`);
  return node;
}

/** The steps that wait for this one, directly or not. */
export function descendantsOf(graph: Pick<Graph, "nodes">, id: string): Set<string> {
  return reach([id], (from) => nodeOf(graph, from).dependents);
}

/** The steps that this one waits for, directly or not. */
export function ancestorsOf(graph: Pick<Graph, "nodes">, id: string): Set<string> {
  return reach([id], (from) => nodeOf(graph, from).dependencies);
}

function link(before: GraphNode, after: GraphNode): void {
  before.dependents.push(after.id);
  after.dependencies.push(before.id);
}

/** The steps in the order that a run meets them, so that of two routes in a ring the later one is the loop. */
function inFlowOrder(graph: Pick<Graph, "nodes">): Set<string> {
  const nodes = [...graph.nodes.values()];
  const targets = ({ step }: GraphNode): string[] => (step.route ?? []).map(({ to }) => to);
  const routedTo = new Set(nodes.flatMap(targets));
  const free = nodes.filter((node) => node.dependencies.length === 0).map(({ id }) => id);
  const order = new Set<string>();
  for (const start of [...free.filter((id) => !routedTo.has(id)), ...free, ...graph.nodes.keys()]) {
    if (order.has(start)) continue;
    order.add(start);
    const onward = (id: string): string[] => {
      const node = nodeOf(graph, id);
      return [...node.dependents, ...targets(node)].filter((next) => graph.nodes.has(next) && !order.has(next));
    };
    for (const id of reach([start], onward)) order.add(id);
  }
  return order;
}

function addRoutes(graph: Pick<Graph, "nodes">, router: GraphNode): void {
  let ancestors: Set<string> | undefined;
  for (const route of router.step.route ?? []) {
    const target = graph.nodes.get(route.to);
    if (!target || target.owners.length || router.owners.length) continue;
    const waits = target.dependencies.includes(router.id);
    const mayLoop = !waits && target.dependents.length > 0;
    if (target === router || (mayLoop && (ancestors ??= ancestorsOf(graph, router.id)).has(target.id))) {
      router.loopRoutes.push(route);
      continue;
    }
    router.forwardRoutes.push(route);
    if (target.routers.at(-1) !== router.id) target.routers.push(router.id);
    if (!waits) link(router, target);
  }
}

function arrange(graph: Pick<Graph, "nodes">): Omit<Graph, "nodes"> {
  const nodes = [...graph.nodes.values()];
  const waiting = new Map(nodes.map((node) => [node, node.dependencies.length]));
  const placed = new Set(nodes.filter((node) => node.dependencies.length === 0));
  for (const node of placed) {
    for (const next of node.dependents.map((id) => nodeOf(graph, id))) {
      next.depth = Math.max(next.depth, node.depth + 1);
      waiting.set(next, (waiting.get(next) ?? 0) - 1);
      if (waiting.get(next) === 0) placed.add(next);
    }
  }
  const result: Omit<Graph, "nodes"> = { levels: [], fallbacks: [], stuck: [] };
  for (const node of nodes) {
    if (node.owners.length) result.fallbacks.push(node.id);
    else if (placed.has(node)) (result.levels[node.depth] ??= []).push(node.id);
    else result.stuck.push(node.id);
  }
  return result;
}

/** How a workflow's steps hang together. Links to unknown steps are left out, so that a faulty one can be studied. */
export function buildGraph<S extends Linked>(workflow: { composition: { steps: readonly S[] } }): Graph<S> {
  const nodes = new Map<string, GraphNode<S>>();
  for (const step of workflow.composition.steps) {
    const links = { dependencies: [], dependents: [], routers: [], forwardRoutes: [], loopRoutes: [], owners: [] };
    if (!nodes.has(step.id)) nodes.set(step.id, { id: step.id, step, depth: 0, ...links });
  }
  for (const { id, step } of nodes.values()) if (step.on_failure) nodes.get(step.on_failure)?.owners.push(id);
  for (const node of nodes.values()) {
    for (const id of node.owners.length ? [] : new Set(node.step.depends_on)) {
      const before = nodes.get(id);
      if (before && !before.owners.length) link(before, node);
    }
  }
  for (const id of inFlowOrder({ nodes })) addRoutes({ nodes }, nodeOf({ nodes }, id));
  return { nodes, ...arrange({ nodes }) };
}
