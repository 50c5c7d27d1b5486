import { Transcript } from "../../hosts/transcript.ts";
import { exists } from "../../system/files.ts";
import { brainRequestIn } from "../phrases.ts";
import { sessionPaths } from "./subagents.ts";

/** The conversation's latest prompt, if it asked for a brain run. These are the user's very words, which a model may not keep. */
export async function typedRequest(claudeHome: string, session: string): Promise<string | undefined> {
  const path = sessionPaths(claudeHome, session).map((path) => `${path}.jsonl`).find(exists);
  if (!path) return undefined;
  let prompt = "";
  // The model's reply to that prompt may not be on disk yet, and without one it is no turn.
  for await (const { turn } of new Transcript(path, { finalReply: "…" }).turns()) prompt = turn.prompt;
  return /^\/claude-brain\s+([^]+)/.exec(prompt)?.[1] ?? (brainRequestIn(prompt) === "start" ? prompt : undefined);
}
