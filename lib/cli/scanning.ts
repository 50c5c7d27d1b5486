// Reading past conversations, as `mo scan`, `mo install` and `mo review` all do.
import { loadReady } from "../drafts/proposals.ts";
import { loadRuleHistory, ruleProposals } from "../drafts/rules/proposals.ts";
import { updateChangedVerdicts } from "../drafts/verdicts.ts";
import { findTranscripts, type Found, hostFolders } from "../hosts/transcript_files.ts";
import { asScan } from "../memory/mod.ts";
import { scan, type ScanOptions, type ScanReport } from "../patterns/scan.ts";
import { assertReadable, updatePolicy } from "../projects/policy.ts";
import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { quoteForModel } from "../system/model_command.ts";
import { isPaused } from "../system/pauses.ts";
import type { Scope } from "../system/project.ts";
import { formatColumns, plural } from "../text/columns.ts";
import { fromHome } from "./library_output.ts";
import { print, showProgress, warn } from "./output.ts";

/** The transcripts that the hosts have kept. */
export function pastConversations(): Found {
  return findTranscripts(hostFolders().filter(exists));
}

/** Records what is new in these transcripts, and shows its progress. @throws {UserError} while mo is paused. */
export async function readConversations(
  scope: Scope,
  found: Found,
  selection: Pick<ScanOptions, "project" | "from" | "only" | "since"> = {},
): Promise<ScanReport> {
  const policy = updatePolicy(scope.home);
  assertReadable(scope.project, policy);
  if (isPaused(policy.pauses)) {
    throw new UserError("Cannot scan: mo is paused", { remedy: "Run `mo pause --off` first." });
  }
  const report = await asScan(scope.home, async () => {
    const report = await scan(found.files, {
      ...policy,
      ...selection,
      fallback: scope.project,
      onProgress: (done, all, { turns }) =>
        showProgress(`Read ${done} of ${plural(all, "file")}, ${plural(turns, "request")} so far`),
    });
    for (const project of report.projects.values()) {
      showProgress(`Looking for routines in ${project.name}`);
      await updateChangedVerdicts({ ...scope, project });
    }
    return report;
  }).finally(() => showProgress(""));
  for (const { cause } of [...found.unreadable, ...report.unreadable]) warn(`mo: skipped a file: ${cause}`);
  return report;
}

async function proposedIn(scope: Scope): Promise<string> {
  showProgress(`Looking for rules in ${scope.project.name}`);
  try {
    const rules = ruleProposals(scope, await loadRuleHistory(scope)).length;
    const routines = (await loadReady(scope)).length;
    return [rules > 0 && plural(rules, "rule"), routines > 0 && plural(routines, "routine")].filter(Boolean).join(", ");
  } finally {
    showProgress("");
  }
}

/** Says what was read, and names each project in which something was found. */
export async function printScan(home: string, report: ScanReport): Promise<void> {
  const { files, turns, recorded, skippedLines, projects } = report;
  const skipped = skippedLines > 0 ? `, and skipped ${plural(skippedLines, "unreadable line")}` : "";
  const read = recorded > 0 ? `Read ${plural(turns, "request")}` : "Found no new request";
  print(`${read} in ${plural(files, "file")}${skipped}.`);
  const [rows, gone]: [string[][], string[][]] = [[], []];
  for (const project of projects.values()) {
    const found = await proposedIn({ home, project });
    if (!found) continue;
    if (exists(project.root)) rows.push(["", fromHome(project.root), found]);
    else gone.push(["", `mo scan --from ${quoteForModel(project.root)}`, `# ${found}`]);
  }
  if (rows.length > 0) print(`\nFound something to save in these projects:\n${formatColumns(rows)}`);
  if (gone.length > 0) {
    print(
      `\nThese projects have moved or gone. In the new folder of each, run:\n${formatColumns(gone)}`,
    );
  }
}
