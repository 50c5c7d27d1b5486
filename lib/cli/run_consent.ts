// What `mo run` asks before it starts anything.
import { cutOffCommands, describeCutOff } from "../run/conversation/stretch.ts";
import type { Run } from "../run/run.ts";
import type { Runnable } from "../run/source.ts";
import { UserError } from "../system/errors.ts";
import { basename } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { redact } from "../text/redact.ts";
import { acceptCommands, commandsChanged, commandsOf } from "../workflow/approval.ts";
import { drawWorkflow } from "../workflow/drawing.ts";
import { setTrusted } from "../workflow/trust.ts";
import type { Workflow } from "../workflow/workflow.ts";
import { shortPath } from "./library_output.ts";
import { isInteractive, warn } from "./output.ts";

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
  if (!await (await import("./ask.ts")).confirm(question)) throw new UserError("Nothing was run.");
}

/** The workflow's commands in full, or those of the steps that `only` picks. */
export function listCommands(workflow: Workflow, only: (step: string) => boolean = () => true): string {
  return commandsOf(workflow).filter(({ step }) => only(step)).map(({ step, text }) => `${step} runs ${text.trim()}`)
    .join("\n");
}

function overview(workflow: Workflow): string {
  return `${drawWorkflow(workflow)}\n\n${listCommands(workflow)}`.trim();
}

/** @throws {UserError} unless the user trusts a project's file, with the commands that it has now. */
export async function confirmTrust(scope: Scope, runnable: Runnable, consent: Consent): Promise<void> {
  const { workflow, path, source, trusted } = runnable;
  if (source !== "project") return;
  if (!trusted) {
    await obtain(consent, `"${shortPath(path)}" is not trusted`, overview(workflow), "Trust it and run it?");
    setTrusted(scope, [basename(path)], true);
  } else if (commandsChanged(scope, runnable)) {
    const problem = `The commands in "${shortPath(path)}" have changed since you accepted them`;
    await obtain(consent, problem, listCommands(workflow), "Run them?");
  }
  acceptCommands(scope, runnable);
}

/** @throws {UserError} unless the user agrees to resume somebody else's run. */
export function confirmStrangersRun({ files }: Run, workflow: Workflow, consent: Consent): Promise<void> {
  const evidence = `${overview(workflow)}\n\nTask: ${redact(files.read(files.task).slice(0, 2000))}`;
  return obtain(consent, `You did not start the run ${files.id} here`, evidence, "Resume it?");
}

/** @throws {UserError} unless the user agrees to repeat the commands that were stopped half way. */
export async function confirmRepeats({ state }: Run, consent: Consent): Promise<void> {
  const ids = cutOffCommands(state);
  if (ids.length === 0) return;
  const commands = listCommands(state.setup.workflow, (id) => ids.includes(id));
  await obtain(consent, describeCutOff(ids), commands, "Run it again?");
}
