import { recordAnswer } from "../../projects/answers.ts";
import { applyFix, type HealthFinding } from "../../stats/health/finding.ts";
import { FINAL_DECLINES, healthOf } from "../../stats/health/health.ts";
import { loadHistory } from "../../stats/history.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { choose } from "../ask.ts";
import { printFinding, printFix } from "../health_output.ts";
import { shortPath } from "../library_output.ts";
import { orWarn, print } from "../output.ts";

type Outcome = "fixed" | "declined" | "later" | "quit";

function decline(scope: Scope, { key, kind }: HealthFinding): void {
  const { declines } = recordAnswer(scope, key, "declined");
  const until = declines >= FINAL_DECLINES || kind === "unused" ? "" : " without new evidence";
  print(`Left as it is. It will not come up again${until}, except in \`mo review --all\`.`);
}

async function reviewFinding(scope: Scope, finding: HealthFinding): Promise<Outcome> {
  const { name, source } = finding.entry;
  const fixes = finding.fixes();
  printFinding(finding);
  fixes.forEach(printFix);
  if (!fixes.some(({ type }) => type === "edit")) {
    const how = source === "built-in"
      ? "is built in: `mo edit %` makes a copy to change"
      : "is yours to change: `mo edit %`";
    print(`\n${name} ${how.replace("%", name)}.`, "dim");
  }
  print();
  // The first choice changes nothing, so an Enter left over from the workflows cannot say yes.
  const choice = await choose(`What about ${name}?`, [
    { value: "later", label: "Leave it for later" },
    ...fixes.map(({ summary }, at) => ({ value: `${at}`, label: oneLine(summary.split(". ")[0] ?? "", 72) })),
    { value: "declined", label: "Decline: keep it as it is" },
    { value: "quit", label: "Quit" },
  ]);
  if (choice === "declined") decline(scope, finding);
  const fix = fixes[Number(choice)];
  if (!fix) return choice === "declined" || choice === "later" ? choice : "quit";
  const isApplied = await orWarn(() => {
    applyFix(scope, fix);
    return true;
  });
  if (!isApplied) return "later";
  // An overlap is read from the files alone, so it must show again if it comes back.
  if (finding.kind !== "overlapping") recordAnswer(scope, finding.key, "fixed");
  print(fix.type === "edit" ? `Saved ${shortPath(fix.entry.path)}` : `Disabled ${fix.entry.name}.`, "green");
  return "fixed";
}

/** Puts each finding to the person with its fixes, and does what they choose. */
export async function reviewHealth(scope: Scope, options: { all: boolean | undefined }): Promise<void> {
  const outcomes = new Map<string, Outcome>();
  let findings = healthOf(scope, await loadHistory(scope), options).workflows;
  for (;;) {
    const [finding, ...rest] = findings.filter(({ key }) => !outcomes.has(key));
    if (!finding) break;
    print(`\n── Suggestion ${outcomes.size + 1} of ${outcomes.size + 1 + rest.length} ──`, "bold");
    const outcome = await reviewFinding(scope, finding);
    outcomes.set(finding.key, outcome);
    if (outcome === "quit") break;
    // One fix can settle another finding, or change the text that the next diff is made from.
    if (outcome === "fixed") findings = healthOf(scope, await loadHistory(scope), options).workflows;
  }
  const count = (kind: Outcome): number => [...outcomes.values()].filter((outcome) => outcome === kind).length;
  if (outcomes.size > 0) print(`\n${count("fixed")} fixed, ${count("declined")} declined.`, "bold");
}
