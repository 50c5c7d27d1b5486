import { ruleLines } from "../../drafts/preview.ts";
import { rewrittenBy } from "../../drafts/rewrite.ts";
import { isKept } from "../../drafts/routine.ts";
import { refusedRules } from "../../memory/mod.ts";
import { acceptance } from "../../patterns/status.ts";
import { saysRule } from "../../rules/sameness.ts";
import { shortHash } from "../../system/hash.ts";
import { additionOf } from "../../workflow/rules.ts";
import { rulesOf } from "../../workflow/workflow.ts";
import type { History } from "../history.ts";
import { SAY } from "../wording.ts";
import { editFix, type HealthFinding } from "./finding.ts";

/** The rules that `mo learn` found for an accepted workflow, and that it does not have. */
export function findCorrections({ patterns, workflows, rules: inForce, ruleRecords }: History): HealthFinding[] {
  return patterns.flatMap((pattern): HealthFinding[] => {
    const entry = workflows.find(({ name }) => name === acceptance(pattern)?.workflow);
    if (!entry || entry.source === "built-in" || !pattern.learned || rewrittenBy(pattern, [entry])) return [];
    const known = [...rulesOf(entry.workflow), ...inForce.map(({ text }) => text), ...refusedRules(ruleRecords)];
    const rules = pattern.learned.rules.filter((rule) =>
      isKept(rule) && !known.some((text) => saysRule(text, rule.text))
    );
    const turns = rules.flatMap(({ quotes }) => quotes.map(({ turn }) => turn));
    return rules.length === 0 ? [] : [{
      kind: "corrected",
      entry,
      key: `corrected ${entry.name} ${shortHash([...new Set(turns)].sort().join())}`,
      summary: SAY.health.corrected(rules.length),
      evidence: rules.flatMap((rule) => ruleLines(rule, "en")),
      fixes: () =>
        editFix(entry, SAY.health.addRules(rules.length), additionOf(entry, [], rules.map(({ text }) => text))),
    }];
  });
}
