import { NO_PATTERN } from "../../memory/records.ts";
import type { Scope } from "../../system/project.ts";
import { stringifyYaml } from "../../text/yaml.ts";
import { withMemory } from "../proposal.ts";
import { toDocument } from "./portable.ts";

/** A project's memory as stable, sorted YAML. */
export async function exportMemory(scope: Scope): Promise<string> {
  const document = await withMemory(scope, async (memory) => {
    const turns = await memory.allInvocations();
    return toDocument({
      patterns: (await memory.patterns()).map(({ id, decisions }) => ({ decisions, turns: turns.get(id) ?? [] })),
      uncounted: turns.get(NO_PATTERN) ?? [],
      forgottenTurns: await memory.forgottenIds(),
      forgottenPeriods: (await memory.head()).forgotten,
    });
  });
  return `# Written by \`mo memory export\`. Merge it into a project with \`mo memory import\`.\n${
    stringifyYaml(document)
  }`;
}
