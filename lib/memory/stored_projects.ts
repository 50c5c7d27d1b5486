import { exists } from "../system/files.ts";
import { readChunks } from "../system/lines.ts";
import { MemoryFiles } from "./memory_files.ts";

const PROJECT_KEY = /\bp\/([\da-f]{16})\/(?:pattern|seen)\//g;

/**
 * The projects that have had something stored. Neither the prompt hook nor a model's command may open the store, so
 * this reads its text copy, and is imported apart from `mod.ts`.
 */
export function* projectsInStore(home: string): Generator<string> {
  const { backup, log } = new MemoryFiles(home);
  for (const path of [backup, log].filter(exists)) {
    let text = "";
    for (const chunk of readChunks(path)) {
      text = text.slice(-64) + new TextDecoder().decode(chunk);
      for (const [, id = ""] of text.matchAll(PROJECT_KEY)) yield id;
    }
  }
}
