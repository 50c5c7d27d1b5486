// What a rule is, and where the rules of each scope are kept.
import { PROJECT_RULES_FOLDER } from "../projects/known_projects.ts";
import { shortHash } from "../system/hash.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import type { Check } from "./check.ts";

/** From the weakest to the strongest: where two rules clash, the later scope wins. */
export const RULE_SCOPES = ["user", "shared", "project"] as const;

export type RuleScope = typeof RULE_SCOPES[number];

/** One sentence that the model is handed in every conversation. */
export interface SavedRule {
  id: string;
  text: string;
  scope: RuleScope;
  /** As its file has it. */
  check?: unknown;
  /** What that says, if it is sound. */
  enforced?: Check;
}

export type CheckedRule = SavedRule & { enforced: Check };

/** What the trust list calls the shared file. Its names are taken from the project's folder of workflows. */
export const SHARED_FILE = "../rules.yaml";

/** It follows from the words alone, so a rule keeps its id when it is accepted, moved or restored. */
export function ruleId(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/[ .。!]+$/, "").trim();
  // The digit keeps it from being a word.
  return `r${(parseInt(shortHash(plain).slice(0, 12), 16) % (10 * 36 ** 4)).toString(36).padStart(5, "0")}`;
}

/** There is no shared file where it would be the user's own. */
export function rulesPath({ home, project }: Scope, scope: RuleScope): string | undefined {
  const [own, shared] = [join(home, "rules.yaml"), join(project.root, ".mo", "rules.yaml")];
  if (scope === "project") return join(home, PROJECT_RULES_FOLDER, `${project.id}.yaml`);
  return scope === "user" ? own : project.isHome || shared === own ? undefined : shared;
}

/** `MO_RULES=off` keeps rules from every model and turns their checks off, for scripts. */
export function areRulesOff(): boolean {
  return surroundings.env.get("MO_RULES")?.trim().toLowerCase() === "off";
}

/** Those whose check is in force. */
export function withChecks(rules: SavedRule[]): CheckedRule[] {
  return areRulesOff() ? [] : rules.filter((rule): rule is CheckedRule => rule.enforced !== undefined);
}
