import { oneLine } from "../text/printable.ts";
import { type Graph, type GraphNode, nodeOf, reach } from "./graph.ts";
import { commandOf, type Route } from "./steps.ts";
import type { Step } from "./workflow.ts";

/** Who or what carries out a step, in a word or two. */
export function actorOf(step: Step): string {
  if (step.kind === "tool") return oneLine(step.tool, 40);
  if (step.kind !== "agent") return step.kind;
  return oneLine(step.agent_type === "self" ? "self" : `${step.agent_type} (${step.model})`, 40);
}

/** What a step does, on one line. A command speaks for itself, whatever its description claims. */
export function stepSummary(step: Step, limit: number): string {
  const command = step.kind === "tool" && commandOf(step);
  return oneLine(command ? `${command.folder ?? ""}$ ${command.cmd}` : step.description || step.prompt || "", limit);
}

/** One route for each target, with the choices that lead there joined. */
export function mergeRoutes(routes: Route[]): Route[] {
  const choices = new Map<string, string>();
  for (const { when, to } of routes) choices.set(to, choices.has(to) ? `${choices.get(to)}, ${when}` : when);
  return [...choices].map(([to, when]) => ({ when: oneLine(when, 60), to }));
}

/** The dependencies worth a line in a drawing: its routers, and those that no other one implies. */
export function drawnDependencies(graph: Graph, { dependencies, routers }: GraphNode): string[] {
  if (dependencies.length < 2) return dependencies;
  const implied = reach(dependencies, (id) => nodeOf(graph, id).dependencies);
  return dependencies.filter((id) => routers.includes(id) || !implied.has(id));
}
