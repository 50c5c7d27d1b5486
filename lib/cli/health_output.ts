import type { CommandFinding } from "../stats/health/failing_commands.ts";
import type { EditFix, Fix, HealthFinding } from "../stats/health/finding.ts";
import { SAY } from "../stats/wording.ts";
import { unifiedDiff } from "../text/diff.ts";
import { printDiff } from "./diff_output.ts";
import { shortPath } from "./library_output.ts";
import { print } from "./output.ts";

function diffOf({ entry, text }: EditFix): string {
  return unifiedDiff(shortPath(entry.path), entry.text, text);
}

export function printFinding({ entry, kind, summary, evidence }: HealthFinding): void {
  print(SAY.health.finding(entry.name, SAY.health.kinds[kind], summary), "yellow");
  for (const line of evidence) print(`  ${line}`, "dim");
}

export function printFix(fix: Fix): void {
  print(`\nFix: ${fix.summary}.`, "bold");
  if (fix.type === "disable") return print(`  No file changes, and \`mo enable ${fix.entry.name}\` undoes it.`);
  if (fix.entry.source === "user") print("  The file is in your own library, so this holds in every project.");
  printDiff(diffOf(fix));
}

/** A finding's keys in the output of `stats` and `review`. */
export function findingJson({ kind, entry, summary, evidence, fixes }: HealthFinding): object {
  const fixJson = (fix: Fix): object => ({
    action: fix.type,
    workflow: fix.entry.name,
    summary: fix.summary,
    ...(fix.type === "edit" && { path: fix.entry.path, diff: diffOf(fix) }),
  });
  return { kind, workflow: entry.name, summary, evidence, fixes: fixes().map(fixJson) };
}

export function printCommandFinding({ id, summary, line }: CommandFinding): void {
  print(summary, "yellow");
  print(`  A rule would spare the model that. \`mo rules accept ${id}\` saves it:\n  ${line}`);
}

export function commandFindingJson({ command, error, instead, conversations, line, path }: CommandFinding): object {
  return { command, error, worked: instead ?? null, conversations, line, path };
}
