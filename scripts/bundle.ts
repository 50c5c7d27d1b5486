// Writes the bundle to dist/, or to the folder named.
import { buildBundle } from "../lib/install/bundle.ts";
import { listFolder, removeIfExists, replaceFile } from "../lib/system/files.ts";
import { join, resolve } from "../lib/system/path.ts";

export const ROOT: string = join(import.meta.dirname ?? "", "..");

export async function writeBundle(folder: string): Promise<void> {
  const bundle = await buildBundle(ROOT);
  for (const [name, text] of bundle) replaceFile(join(folder, name), text, { disposable: true });
  for (const { name } of listFolder(folder)) {
    if (/^\w+-[0-9a-f]{10}\.(?:js|txt)$/.test(name) && !bundle.has(name)) removeIfExists(join(folder, name));
  }
}

if (import.meta.main) await writeBundle(resolve(Deno.args[0] ?? join(ROOT, "dist")));
