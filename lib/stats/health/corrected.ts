import { ruleLines } from "../../drafts/preview.ts";
import { isKept } from "../../drafts/routine.ts";
import { acceptance } from "../../patterns/status.ts";
import { shortHash } from "../../system/hash.ts";
import { plural } from "../../text/columns.ts";
import { words } from "../../text/words.ts";
import { additionOf } from "../../workflow/rules.ts";
import type { History } from "../history.ts";
import { editFix, type HealthFinding } from "./finding.ts";

/** A rule is there already if another holds this share of its words. */
const SAME_RULE = 0.8;

function isAmong(rule: string, rules: string[]): boolean {
  const terms = words(rule);
  return rules.map((text) => words(text)).some((own) =>
    terms.filter((term) => own.includes(term)).length >= SAME_RULE * terms.length
  );
}

/** The rules that `mo learn` found for an accepted workflow, and that it does not have. */
export function findCorrections({ patterns, workflows }: History): HealthFinding[] {
  return patterns.flatMap((pattern): HealthFinding[] => {
    const entry = workflows.find(({ name }) => name === acceptance(pattern)?.workflow);
    if (!entry || entry.source === "built-in" || !pattern.learned) return [];
    const known = [...entry.workflow.rules, ...entry.workflow.composition.steps.flatMap(({ rules }) => rules)];
    const rules = pattern.learned.rules.filter((rule) => isKept(rule) && !isAmong(rule.text, known));
    const turns = rules.flatMap(({ quotes }) => quotes.map(({ turn }) => turn));
    return rules.length === 0 ? [] : [{
      kind: "corrected",
      entry,
      key: `corrected ${entry.name} ${shortHash([...new Set(turns)].sort().join())}`,
      summary: `\`mo learn\` found ${plural(rules.length, "rule")} that it does not hold.`,
      evidence: rules.flatMap((rule) => ruleLines(rule, "en")),
      fixes: () =>
        editFix(entry, `Add ${plural(rules.length, "rule")}`, additionOf(entry, [], rules.map(({ text }) => text))),
    }];
  });
}
