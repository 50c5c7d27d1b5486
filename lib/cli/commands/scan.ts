import { loadReady } from "../../drafts/proposals.ts";
import { loadRuleHistory, ruleProposals } from "../../drafts/rules/proposals.ts";
import { updateChangedVerdicts } from "../../drafts/verdicts.ts";
import { findTranscripts, hostFolders } from "../../hosts/transcript_files.ts";
import { asScan } from "../../memory/mod.ts";
import { scan, type ScanReport } from "../../patterns/scan.ts";
import { assertReadable, updatePolicy } from "../../projects/policy.ts";
import { UserError } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { isPaused } from "../../system/pauses.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { day, projectCommand, scopeOf } from "../command.ts";
import { print, printJson, showProgress, warn } from "../output.ts";
import { LEARN_HINT } from "../pattern_output.ts";

const GONE = "gone:";

async function printNextSteps({ home, project: here }: Scope, { projects }: ScanReport): Promise<void> {
  const rows: string[][] = [];
  for (const project of projects.values()) {
    const scope = { home, project };
    const { length } = await loadReady(scope);
    const rules = ruleProposals(scope, await loadRuleHistory(scope)).length;
    const folder = /\s/.test(project.root) ? `"${project.root}"` : project.root;
    const elsewhere = exists(project.root) ? `mo review --project ${folder}` : `${GONE} mo scan --from ${folder}`;
    const next = project.id === here.id ? "mo review" : elsewhere;
    const found = [rules > 0 && plural(rules, "rule"), length > 0 && `${length} ready`].filter(Boolean).join(", ");
    if (found) rows.push([`  ${project.name}`, found, next]);
  }
  if (rows.length > 0) {
    print(
      `\nProposed rules, and routines that are ready to become workflows. \`mo review\` walks you through them:\n${
        formatColumns(rows)
      }`,
    );
  } else if (projects.size > 0) {
    print("No routine is worth a workflow yet. `mo patterns` shows the ones that are growing.");
  }
  if (projects.size > 0) print(LEARN_HINT, "dim");
  if (rows.some((row) => row[2]?.startsWith(GONE))) {
    print("For a folder that is gone, run that scan where the project is now.");
  }
}

export default projectCommand("scan", "Learn from past transcripts", [
  "mo scan",
  "mo scan --from ~/old/place/of/this/project",
  "mo scan ~/old-sessions --project . --since 2026-01-01",
])
  .argument("[paths...]", "transcripts or their folders; by default both hosts' own")
  .option("--from <dir>", "take only the turns typed in this folder, and file them under this project")
  .option("--since <date>", "leave out turns before this day", day)
  .action(async (paths, options) => {
    const scope = scopeOf(options);
    const policy = updatePolicy(scope.home);
    assertReadable(scope.project, policy);
    if (isPaused(policy.pauses)) {
      throw new UserError("Cannot scan: mo is paused", { remedy: "Run `mo pause --off` first." });
    }
    const found = findTranscripts(paths.length > 0 ? paths : hostFolders().filter(exists));
    const report = await asScan(scope.home, async () => {
      const report = await scan(found.files, {
        ...policy,
        project: (options.project ?? options.from) === undefined ? undefined : scope.project,
        from: options.from,
        fallback: scope.project,
        since: options.since,
        onProgress: (done, all, { turns }) =>
          showProgress(`Read ${done} of ${plural(all, "file")}, ${plural(turns, "turn")} so far`),
      }).finally(() => showProgress(""));
      for (const project of report.changed.values()) await updateChangedVerdicts({ ...scope, project });
      return report;
    });
    const { files, turns, recorded, skippedLines, unreadable } = report;
    for (const { cause } of [...found.unreadable, ...unreadable]) warn(`mo: skipped a file: ${cause}`);
    if (options.json) return printJson({ files, turns, recorded, skipped_lines: skippedLines });
    if (files === 0) return print(`No transcripts in ${(paths.length > 0 ? paths : hostFolders()).join(", ")}.`);
    const skipped = skippedLines > 0 ? `, and skipped ${plural(skippedLines, "unreadable line")}` : "";
    print(
      `Read ${plural(turns, "turn")} in ${plural(files, "file")}${skipped}. Recorded ${recorded || "nothing"} new.`,
    );
    await printNextSteps(scope, report);
  });
