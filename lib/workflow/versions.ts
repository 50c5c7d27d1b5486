// Whether the user has accepted a project's workflow as it now stands.
import { sha256, versionOf } from "../projects/accepted.ts";
import type { Acceptance } from "../projects/trust.ts";
import { commandsOf, type Workflow } from "./workflow.ts";

/** How far the user stands behind a workflow. */
export interface Standing {
  /** False for a project's file that the user has never accepted. It must be neither offered nor run. */
  trusted: boolean;
  /** A trusted file in a version that they have not accepted. It stays on only where the host's permissions apply. */
  changed: boolean;
}

/** The standing of the user's own workflows and the starters. */
export const NEEDS_NO_TRUST: Standing = { trusted: true, changed: false };

/** Version 1 of the trust list accepted every edit but one of the commands, so those are all that can be compared. */
function wasAcceptedByName({ commands: accepted }: Acceptance, workflow: Workflow): boolean {
  const commands = commandsOf(workflow).map(({ text }) => text);
  return accepted === undefined || commands.length === 0 || accepted === sha256(JSON.stringify(commands));
}

/** The standing of a project's file, given its entry in the trust list. */
export function standingOf(acceptance: Acceptance | undefined, file: { text: string; workflow: Workflow }): Standing {
  if (!acceptance) return { trusted: false, changed: false };
  const isAccepted = acceptance.versions.length > 0
    ? acceptance.versions.includes(versionOf(file.text))
    : wasAcceptedByName(acceptance, file.workflow);
  return { trusted: true, changed: !isAccepted };
}
