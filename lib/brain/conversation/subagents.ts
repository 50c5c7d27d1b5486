// The files that Claude Code keeps on a conversation's subagents.
import { blocksOf as contentBlocks } from "../../hosts/claude/line_reader.ts";
import { MAX_LINE_BYTES } from "../../hosts/transcript.ts";
import { listFolder, readTextIfExists, statIfExists } from "../../system/files.ts";
import { asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { readLines } from "../../system/lines.ts";
import { join } from "../../system/path.ts";

export interface Subagent {
  id: string;
  path: string;
}

/** Where a conversation's files may be, without their ending. A project's folder is a lossy spelling of its path, so all are tried. */
export function sessionPaths(claudeHome: string, session: string): string[] {
  const projects = join(claudeHome, "projects");
  return /^[\w-]+$/.test(session) ? listFolder(projects).map(({ name }) => join(projects, name, session)) : [];
}

/** The subagents that have been active since that time, the latest first. */
export function subagentsOf(claudeHome: string, session: string, since: string): Subagent[] {
  return sessionPaths(claudeHome, session).map((path) => join(path, "subagents")).flatMap((folder) =>
    listFolder(folder).flatMap(({ name }) => {
      const [id, path] = [/^agent-([\w-]+)\.jsonl$/.exec(name)?.[1], join(folder, name)];
      const modified = id ? Number(statIfExists(path)?.mtime) : NaN;
      // Some file systems keep times to two seconds.
      return id && modified >= Date.parse(since) - 2000 ? [{ id, path, modified }] : [];
    })
  ).sort((a, b) => b.modified - a.modified);
}

export function* records({ path }: Subagent): Generator<JsonObject> {
  const decoder = new TextDecoder();
  for (const { bytes, complete } of readLines(path, 0, MAX_LINE_BYTES)) {
    if (complete) yield asObject(parseJson(decoder.decode(bytes)));
  }
}

export function blocksOf({ message }: JsonObject): JsonObject[] {
  return contentBlocks(asObject(message).content);
}

function metaPath({ path }: Subagent): string {
  return path.replace(/\.jsonl$/, ".meta.json");
}

function metaOf(agent: Subagent): JsonObject {
  return asObject(parseJson(readTextIfExists(metaPath(agent)) ?? ""));
}

export function agentTypeOf(agent: Subagent): string {
  return asString(metaOf(agent).agentType);
}

/** Whether the subagent was started with this tag in its prompt. */
export function carriesTag(agent: Subagent, tag: string): boolean {
  for (const record of records(agent)) {
    if (record.type === "assistant") break;
    if (record.type === "user" && blocksOf(record).some(({ text }) => asString(text).includes(tag))) return true;
  }
  return false;
}

/** When the host marked the subagent as finished, if it has. */
export function finishedAt(agent: Subagent): number | undefined {
  return metaOf(agent).finished === true ? Number(statIfExists(metaPath(agent))?.mtime) : undefined;
}
