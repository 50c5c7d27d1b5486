import { type RuleProposal, ruleProposals } from "../../drafts/rules/proposals.ts";
import { type Answers, readAnswers } from "../../projects/answers.ts";
import type { Scope } from "../../system/project.ts";
import { activitiesOf } from "../activity.ts";
import type { History } from "../history.ts";
import { findCorrections } from "./corrected.ts";
import { checkDrifted } from "./drifted.ts";
import { checkFailing } from "./failing.ts";
import { type CommandFinding, commandFindings } from "./failing_commands.ts";
import type { Check, FindingKind, HealthFinding, Subject } from "./finding.ts";
import { checkMissed } from "./missed.ts";
import { findOverlaps } from "./overlapping.ts";
import { findOverridden, type OverriddenCheck } from "./overridden.ts";
import { checkIgnored, checkUnused } from "./unused.ts";

/** After this many declines a finding stays silent, whatever new evidence there is. */
export const FINAL_DECLINES = 2;

const CHECKS: [FindingKind, Check][] = [
  ["failing", checkFailing],
  ["drifted", checkDrifted],
  ["missed", checkMissed],
  ["ignored", checkIgnored],
  ["unused", checkUnused],
];

/** What is amiss with the workflows in use, apart from what these answers have settled. */
export function findingsIn(history: History, answers: Answers): HealthFinding[] {
  const subjects = activitiesOf(history).filter((one): one is Subject => !!one.entry?.trusted && one.entry.enabled);
  const findings: HealthFinding[] = [...findCorrections(history), ...findOverlaps(subjects.map(({ entry }) => entry))]
    .filter(({ key }) => !answers.has(key));
  for (const [kind, check] of CHECKS) {
    for (const subject of subjects) {
      const key = `${kind} ${subject.name}`;
      const { at: since = "", declines = 0 } = answers.get(key) ?? {};
      // Any other finding, open or answered, already says why it is not used.
      const isExplained = kind === "unused" && (findings.some(({ entry }) => entry === subject.entry) ||
        [...answers.keys()].some((answered) => answered.split(" ")[1] === subject.name));
      const found = declines < FINAL_DECLINES && !isExplained && check(subject, { history, since });
      if (found) findings.push({ kind, entry: subject.entry, key, ...found });
    }
  }
  return findings;
}

export interface Health {
  workflows: HealthFinding[];
  rules: RuleProposal[];
  /** Those of the `rules` that warn of a command. */
  commands: CommandFinding[];
  checks: OverriddenCheck[];
}

/** The project's open findings; with `all`, also those that were declined. */
export function healthOf(scope: Scope, history: History, { all }: { all?: boolean | undefined } = {}): Health {
  const answers = new Map([...readAnswers(scope)].filter(([, { declines }]) => !all || declines === 0));
  const ruleRecords = new Map([...history.ruleRecords].filter(([, { status }]) => !all || status !== "declined"));
  const rules = ruleProposals(scope, { ...history, ruleRecords });
  return {
    workflows: findingsIn(history, answers),
    rules,
    commands: commandFindings(scope, rules),
    checks: findOverridden(scope, history.rules, answers),
  };
}
