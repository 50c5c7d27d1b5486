import claudeBrain from "../../agents/claude-brain/SKILL.md" with { type: "text" };
import block from "../../agents/instructions.md" with { type: "text" };
import metaOrchestrator from "../../agents/meta-orchestrator/SKILL.md" with { type: "text" };
import { BRAIN_ROLE, WORKER_ROLE } from "../brain/roles.ts";
import type { HostProfile } from "../hosts/host.ts";
import { ROLES } from "../run/roles.ts";

/** A file that is installed whole. In its text, `{{mo}}` becomes the command with which a model starts mo. */
export interface Asset {
  /** Whether it is only of use in a host that can dispatch a brain. */
  isForBrain?: true;
  /** Below the host's folder for assets. A file of the user's own there is left alone. */
  path: string;
  text: string;
}

export const ASSETS: Asset[] = [
  { path: "skills/meta-orchestrator/SKILL.md", text: metaOrchestrator },
  // Not as agents: a host would list those in every request, and they could hide the user's own of the same name.
  ...[...ROLES].map(([name, text]): Asset => ({
    path: `skills/meta-orchestrator/roles/${name}.md`,
    text,
  })),
  { isForBrain: true, path: "skills/claude-brain/SKILL.md", text: claudeBrain },
  ...[BRAIN_ROLE, WORKER_ROLE].map(({ type, definition }): Asset => ({
    isForBrain: true,
    path: `agents/${type}.md`,
    text: definition,
  })),
];

export function assetsFor({ abilities }: HostProfile): Asset[] {
  return ASSETS.filter(({ isForBrain }) => !isForBrain || abilities.dispatchesBrain);
}

/** The body of the block in CLAUDE.md and AGENTS.md. It is read on every request, and may be one file for both. */
export const BLOCK: string = block;

export function fillIn(text: string, command: string): string {
  return text.replaceAll("{{mo}}", () => command);
}
