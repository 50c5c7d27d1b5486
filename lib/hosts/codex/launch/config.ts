// What a launch has to read from Codex's own configuration.
import { listFolder, readTextIfExists } from "../../../system/files.ts";
import { asString, type JsonObject } from "../../../system/json.ts";
import { join, resolve } from "../../../system/path.ts";
import type { Environment } from "../../../system/surroundings.ts";
import { entriesFor, homeIn } from "../../launch/trust.ts";

interface Agent {
  instructions?: string | undefined;
  model?: string | undefined;
}

/** Codex's own, and Claude Code's, which a workflow names whatever the host. They need no instructions. */
const BUILT_IN = ["default", "explorer", "worker", "general-purpose", "Explore", "Plan"];

async function readToml(path: string): Promise<JsonObject | undefined> {
  const { parse } = await import("smol-toml");
  try {
    return parse(readTextIfExists(path) ?? "");
  } catch {
    // Codex reports such a file itself.
    return undefined;
  }
}

export function codexHomeIn(env: Environment): string {
  return resolve(env.CODEX_HOME || join(homeIn(env), ".codex"));
}

export async function codexTrusts(root: string, env: Environment): Promise<boolean> {
  const config = await readToml(join(codexHomeIn(env), "config.toml"));
  return entriesFor(root, config?.projects).find((entry) => entry.trust_level)?.trust_level === "trusted";
}

/** The agent of that name in the first of these folders to define it. `codex exec` cannot be started as one. */
export async function findAgent(name: string, configFolders: string[]): Promise<Agent | undefined> {
  for (const folder of configFolders.map((folder) => join(folder, "agents"))) {
    for (const { name: file } of listFolder(folder).filter((entry) => entry.name.endsWith(".toml"))) {
      const definition = await readToml(join(folder, file));
      if (!definition || (definition.name ?? file.replace(/\.toml$/, "")) !== name) continue;
      return {
        instructions: asString(definition.developer_instructions) || undefined,
        model: asString(definition.model) || undefined,
      };
    }
  }
  return BUILT_IN.includes(name) ? {} : undefined;
}
