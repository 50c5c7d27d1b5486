// Whether each agent ran on the model that it was meant to, by the host's own account.
import { isSilentFallback } from "../hosts/launch/models.ts";
import { inRosterOrder, roleOf, table } from "./roster.ts";
import type { Agent, BrainState } from "./state.ts";
import { wordingOf } from "./wording.ts";

export type AuditResult = "ok" | "fallback" | "fable-worker" | "not verified";

export interface AuditRow {
  agent: number;
  role: string;
  requested: string;
  /** Empty where the host does not say. */
  answered: string[];
  finding: AuditResult;
}

function findingOf({ task, models }: Agent, answered: string[]): AuditResult {
  if (task && answered.some((id) => id.includes("fable"))) return "fable-worker";
  if (models.some(isSilentFallback)) return "fallback";
  return answered.length > 0 ? "ok" : "not verified";
}

export function auditOf(state: BrainState): AuditRow[] {
  return inRosterOrder(state).map((agent) => {
    const answered = [...new Set(agent.models.flatMap(({ answered }) => answered === "not verified" ? [] : answered))];
    const resolved = agent.models.find(({ resolved }) => resolved)?.resolved;
    const requested = resolved ? `${agent.model} (${resolved})` : agent.model;
    return {
      agent: agent.number,
      role: roleOf(state, agent),
      requested,
      answered,
      finding: findingOf(agent, answered),
    };
  });
}

export function isFlagged({ finding }: AuditRow): boolean {
  return finding === "fallback" || finding === "fable-worker";
}

export function auditLine(state: BrainState, { requested, answered, finding }: AuditRow): string {
  return `${requested} → ${answered.join(", ") || "?"}: ${wordingOf(state).findings[finding]}`;
}

export function auditTable(state: BrainState): string {
  const { auditColumns, findings } = wordingOf(state);
  const rows = auditOf(state).map(({ agent, role, requested, answered, finding }) => [
    String(agent),
    role,
    requested,
    answered.join(", ") || "-",
    findings[finding],
  ]);
  return table([auditColumns, ...rows]);
}
