import { setEnabled } from "../../projects/trust.ts";
import type { Scope } from "../../system/project.ts";
import { editYaml, type YamlEdit } from "../../text/yaml_edit.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import { changeWorkflow } from "../../workflow/save.ts";
import { validateWorkflow } from "../../workflow/validator.ts";
import type { Workflow } from "../../workflow/workflow.ts";
import type { Activity } from "../activity.ts";
import type { History, KeptWorkflow } from "../history.ts";
import { SAY } from "../wording.ts";

export type FindingKind = keyof typeof SAY.health.kinds;

export interface EditFix {
  type: "edit";
  summary: string;
  entry: LibraryEntry;
  /** The file's new text, and the valid workflow that it holds. */
  text: string;
  workflow: Workflow;
}

export type Fix = EditFix | { type: "disable"; summary: string; entry: LibraryEntry };

export interface HealthFinding {
  kind: FindingKind;
  entry: LibraryEntry;
  /** Its kind, a space and the workflow's name come first. It is the same at every review, so an answer can be kept. */
  key: string;
  /** One sentence, with the numbers. */
  summary: string;
  /** A few of the prompts or errors that it rests on. */
  evidence: string[];
  /** The best first. They are worked out when asked for, since trying a wording on past prompts takes time. */
  fixes(): Fix[];
}

/** A workflow in use, as a check is given it. */
export interface Subject extends Activity {
  entry: KeptWorkflow;
}

interface CheckContext {
  history: History;
  /** The time of the user's last answer to this finding, or empty. Only what happened since then counts. */
  since: string;
}

export type Check = (
  subject: Subject,
  context: CheckContext,
) => Omit<HealthFinding, "kind" | "entry" | "key"> | undefined;

/** A check goes by this many of the latest turns or runs. */
export const WINDOW = 10;

/** The fix that makes these edits, or none if the workflow is built in, or they cannot be made or leave it invalid. */
export function editFix(entry: LibraryEntry, summary: string, edits: YamlEdit[]): EditFix[] {
  const text = entry.source !== "built-in" && edits.length > 0 ? editYaml(entry.text, edits) : undefined;
  const workflow = text && validateWorkflow(text, entry.path).workflow;
  return text && workflow ? [{ type: "edit", summary, entry, text, workflow }] : [];
}

export function disableFix(entry: LibraryEntry): Fix {
  return { type: "disable", summary: SAY.health.disable(entry.name), entry };
}

/** Makes a fix that the user has said yes to. @throws {UserError} if its file is no longer as they were shown it. */
export function applyFix(scope: Scope, fix: Fix): void {
  if (fix.type === "edit") changeWorkflow(scope, fix.entry, fix.text);
  else setEnabled(scope, fix.entry.name, { enabled: false, global: false });
}
