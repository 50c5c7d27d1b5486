// What `mo run` asks before it starts anything.
import { acceptVersion } from "../projects/accepted.ts";
import { cutOffCommands, describeCutOff } from "../run/conversation/stretch.ts";
import type { Run } from "../run/run.ts";
import type { Runnable } from "../run/source.ts";
import { UserError } from "../system/errors.ts";
import { revealed } from "../text/printable.ts";
import type { Workflow } from "../workflow/workflow.ts";
import { confirm } from "./ask.ts";
import { shortPath } from "./library_output.ts";
import { isInteractive, warn } from "./output.ts";
import { consentText, diffSinceAccepted, listCommands } from "./workflow_consent.ts";

export interface Consent {
  yes?: true | undefined;
  json?: true | undefined;
}

export function canAsk({ json }: Consent): boolean {
  return !json && isInteractive();
}

async function obtain(consent: Consent, problem: string, evidence: string, question: string): Promise<void> {
  if (consent.yes) return;
  if (!canAsk(consent)) {
    throw new UserError(problem, { remedy: "See what would run with --dry-run, then add --yes to accept it." });
  }
  warn(`${evidence}\n\n${problem}.`);
  if (!await confirm(question)) throw new UserError("Nothing was run.");
}

/** How a changed workflow differs from the version last accepted, if that is known. */
export function changeOf({ changed, file }: Runnable): string | undefined {
  return changed && file ? diffSinceAccepted(file.scope, file.name, file.text) : undefined;
}

/** @throws {UserError} unless the user has accepted this very version of a project's file, or does so now. */
export async function confirmTrust(runnable: Runnable, consent: Consent): Promise<void> {
  const { workflow, path, trusted, changed, file } = runnable;
  if (!trusted || changed) {
    const problem = `"${shortPath(path)}" ${changed ? "has changed since you accepted it" : "is not trusted"}`;
    await obtain(consent, problem, consentText(workflow, changeOf(runnable)), "Trust it and run it?");
    if (changed && consent.yes) warn(`${problem}. --yes accepts the change.\n${changeOf(runnable) ?? ""}`.trimEnd());
  }
  if (file) acceptVersion(file.scope, file.name, file.text);
}

/** The whole task of a run, and where the outputs are that later steps would be given. */
export function inheritedText({ files }: Run): string {
  return `Task: ${revealed(files.read(files.task))}\n\nLater steps are given the outputs in ${
    shortPath(files.outputs)
  }`;
}

/** @throws {UserError} unless the user agrees to resume somebody else's run. */
export function confirmStrangersRun(run: Run, workflow: Workflow, consent: Consent): Promise<void> {
  const evidence = `${consentText(workflow)}\n\n${inheritedText(run)}`;
  return obtain(consent, `You did not start the run ${run.files.id} here`, evidence, "Resume it?");
}

/** @throws {UserError} unless the user agrees to repeat the commands that were stopped half way, as they now are. */
export async function confirmRepeats({ state }: Run, workflow: Workflow, consent: Consent): Promise<void> {
  const ids = cutOffCommands(state);
  if (ids.length === 0) return;
  const commands = listCommands(workflow, (id) => ids.includes(id));
  await obtain(consent, describeCutOff(ids), commands, "Run it again?");
}
