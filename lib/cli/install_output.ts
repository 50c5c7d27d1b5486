import type { Plan } from "../install/plan.ts";
import type { Finding } from "../system/finding.ts";
import { join } from "../system/path.ts";
import { unifiedDiff } from "../text/diff.ts";
import { decodeExact } from "../text/exact_text.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";
import { Option } from "./command.ts";
import { printDiff } from "./diff_output.ts";
import { print } from "./output.ts";

export type Target = HostName | "both";

export function hostsOf(target: Target): HostName[] {
  return target === "both" ? [...HOST_NAMES] : [target];
}

export function targetOption(
  description: string,
): Option<"--target <host>", undefined, undefined, undefined, false, Target> {
  return new Option("--target <host>", description).choices([...HOST_NAMES, "both"] as const);
}

interface FileAction {
  action: "create" | "change" | "remove" | "copy" | "import";
  path: string;
  /** For a host's file or a workflow. */
  diff?: string;
}

/** What a plan does to each file, as `--json` gives it. */
export function fileActionsOf(plan: Plan, data: string[] = []): FileAction[] {
  const textOf = (bytes: Uint8Array | undefined): string | undefined => bytes && decodeExact(bytes).text;
  return [
    ...plan.program.map(({ path }) => ({ action: "copy" as const, path })),
    ...plan.changes.map(({ path, before, after }) => ({
      action: !after ? "remove" as const : before ? "change" as const : "create" as const,
      path,
      diff: unifiedDiff(path, textOf(before), textOf(after)),
    })),
    ...plan.memories.map(({ path }) => ({ action: "import" as const, path })),
    ...[...plan.removals, ...data].map((path) => ({ action: "remove" as const, path })),
  ];
}

/** One line for each file, with the program's files as one, and with `diffs` every changed line. */
export function printActions(actions: FileAction[], home: string, diffs: boolean): void {
  if (actions.some(({ action }) => action === "copy")) print(`  copy    the program to ${join(home, "bin")}`);
  for (const { action, path } of actions) if (action !== "copy") print(`  ${action.padEnd(6)}  ${path}`);
  for (const { diff } of diffs ? actions : []) if (diff) printDiff(diff);
}

export function printNotes(notes: string[]): void {
  if (notes.length > 0) print(`\n${notes.join("\n")}`);
}

const STATUS_STYLES = { ok: undefined, warning: "yellow", failed: "red" } as const;

export function printFindings(findings: Finding[]): void {
  for (const { check, status, detail, remedy } of findings) {
    print(`  ${status.padEnd(7)} ${check}: ${detail}`, STATUS_STYLES[status]);
    if (remedy) print(`          ${remedy}`);
  }
}
