// The real clients: the makers' own npm packages for this system, fetched by Deno into a git-ignored folder.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const CACHE = fileURLToPath(new URL("../../../.cache/hosts", import.meta.url));
const SYSTEM = `${process.platform}-${process.arch}`;

const PACKAGES = {
  "claude": `npm:@anthropic-ai/claude-code-${SYSTEM}@2.1.358`,
  "codex": `npm:@openai/codex@0.177.3-${SYSTEM}`,
  "codex-old": `npm:@openai/codex@0.144.0-${SYSTEM}`,
};

/** `codex-old` is the oldest Codex that mo supports. */
export type Client = keyof typeof PACKAGES;

/** Downloads whatever is not there yet. It needs the network, so it runs before the tests are cut off from it. */
export async function fetchClients() {
  Deno.mkdirSync(CACHE, { recursive: true });
  const config = join(CACHE, "deno.json");
  Deno.writeTextFileSync(config, JSON.stringify({ nodeModulesDir: "auto", lock: false }));
  Deno.writeTextFileSync(join(CACHE, "package.json"), JSON.stringify({ dependencies: PACKAGES }));
  const args = ["install", "--quiet", "--config", config];
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: CACHE }).spawn().status;
  if (!success) throw new Error(`Cannot fetch ${Object.values(PACKAGES).join(", ")}`);
}

/** The folder that holds the client's executable. Codex stays in its package, for the files beside it. */
export function clientFolder(client: Client) {
  const folder = join(CACHE, "node_modules", client);
  if (!existsSync(folder)) {
    throw new Error(`The ${client} client is not fetched: run these with \`deno task test:hosts\``);
  }
  if (client === "claude") return folder;
  const [system = ""] = readdirSync(join(folder, "vendor"));
  return join(folder, "vendor", system, "bin");
}
