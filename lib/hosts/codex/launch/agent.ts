// `codex exec` cannot be started as one of the user's agents, so the agent's definition is read here.
import { listFolder, readTextIfExists } from "../../../system/files.ts";
import { asString, type JsonObject } from "../../../system/json.ts";
import { join } from "../../../system/path.ts";

export interface Agent {
  instructions?: string | undefined;
  model?: string | undefined;
}

/** Codex's own, and Claude Code's, which a workflow names whatever the host. They need no instructions. */
const BUILT_IN = ["default", "explorer", "worker", "general-purpose", "Explore", "Plan"];

async function readDefinition(path: string): Promise<JsonObject | undefined> {
  const { parse } = await import("smol-toml");
  try {
    return parse(readTextIfExists(path) ?? "");
  } catch {
    // Codex skips such a file too, and reports it itself.
    return undefined;
  }
}

/** The agent of that name in the first of Codex's configuration folders to define it. */
export async function findAgent(name: string, configFolders: string[]): Promise<Agent | undefined> {
  for (const folder of configFolders.map((folder) => join(folder, "agents"))) {
    for (const { name: file } of listFolder(folder).filter((entry) => entry.name.endsWith(".toml"))) {
      const definition = await readDefinition(join(folder, file));
      if (!definition || (definition.name ?? file.replace(/\.toml$/, "")) !== name) continue;
      return {
        instructions: asString(definition.developer_instructions) || undefined,
        model: asString(definition.model) || undefined,
      };
    }
  }
  return BUILT_IN.includes(name) ? {} : undefined;
}
