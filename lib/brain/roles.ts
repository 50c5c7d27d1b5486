import brain from "../../agents/claude-brain/brain.md" with { type: "text" };
import worker from "../../agents/claude-brain/worker.md" with { type: "text" };

export interface Role {
  /** The agent type that its definition gives Claude Code. */
  type: string;
  definition: string;
  /** The definition without its front matter. */
  text: string;
}

function role(type: string, definition: string): Role {
  return { type, definition, text: definition.replace(/^---[^]*?\n---\s*/, "").trim() };
}

export const BRAIN_ROLE: Role = role("claude-brain", brain);
export const WORKER_ROLE: Role = role("claude-brain-worker", worker);
