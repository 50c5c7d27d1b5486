import assert from "node:assert/strict";
import { withMemory } from "../../lib/memory/mod.ts";
import { findProject } from "../../lib/projects/known_projects.ts";
import { offerTag } from "../../lib/turns/tags.ts";
import { bash, type Conversation } from "../support/conversation.ts";

export const scopeIn = (box) => ({ home: box.moHome, project: findProject(box.project) });

/** A turn in which a workflow was offered, and with `start` a run of it begun. */
export function offered(talk: Conversation, prompt, workflow, { start = false, steps = [], own = true } = {}) {
  talk.user(prompt).line({
    type: "attachment",
    attachment: { type: "hook_additional_context", content: [offerTag({ workflow, own })] },
  });
  if (start) talk.calls(bash(`mo step start ${workflow}`));
  for (const step of steps) talk.calls(...[step].flat());
  return talk.say("Done.");
}

/** Scans, and accepts the first pattern as if on that day. */
export async function acceptOn(box, day, name, ...flags) {
  await box.mo(["scan"]);
  const { workflow_path } = await box.json(["propose", "--pattern-id", "1", "--yes", "--name", name, ...flags]);
  assert.ok(workflow_path);
  await withMemory(scopeIn(box), async (memory) => {
    const pattern = await memory.pattern(1);
    pattern.decisions[0].at = new Date(day).toISOString();
    memory.setPattern(pattern);
  });
  return workflow_path;
}

/** Puts a workflow of one shell step in the user's library, and gives its path. */
export function written(box, name, triggers, { cmd = "echo done", more = "" } = {}) {
  return box.write(
    `${box.moHome}/workflows/${name}.yaml`,
    `# Mine. Hands off.
name: ${name}
description: 'Kept   as typed'
triggers: [${triggers.join(", ")}] # what I say
composition:
  steps:
    # The only step.
    - id: work
      kind: tool # for now
      tool: shell
      params:
        cmd: ${cmd}
${more}`,
  );
}
