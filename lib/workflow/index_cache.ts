import { makePrivateFolder, replaceFile } from "../system/files.ts";
import { asArray, asObject, isObject, parseJson } from "../system/json.ts";
import { dirname } from "../system/path.ts";
import { VERSION } from "../system/version.ts";
import { escapeUnits } from "../text/printable.ts";
import type { Source } from "./folders.ts";
import type { IndexEntry } from "./index_entries.ts";
import { PROFILE_VERSION } from "./matching/profile.ts";

/** A cache with any other value here is rebuilt. The first number is the version of its own layout. */
const FORMAT = `1 ${VERSION} ${PROFILE_VERSION}`;

export type Indexed = { entry: IndexEntry } | { fault: string };

export interface WantedFile {
  path: string;
  source: Source;
  /** Changes whenever the content may have. */
  stamp: string;
  text?: string;
}

export type CachedFile = { path: string; stamp: string } & Indexed;

function isCachedFile(value: unknown): value is CachedFile {
  const { entry, fault } = asObject(value);
  return typeof fault === "string" || (isObject(entry) && typeof entry.name === "string" && isObject(entry.profile));
}

function readCache(cachePath: string): CachedFile[] {
  try {
    const cache = asObject(parseJson(Deno.readTextFileSync(cachePath)));
    return cache.format === FORMAT ? asArray(cache.files).filter(isCachedFile) : [];
  } catch {
    return [];
  }
}

function writeCache(cachePath: string, files: CachedFile[]): void {
  try {
    makePrivateFolder(dirname(cachePath));
    // Pure ASCII is read and parsed in half the time.
    const text = escapeUnits(JSON.stringify({ format: FORMAT, files }), /[^ -~]/g);
    replaceFile(cachePath, text, { mode: 0o600, disposable: true });
  } catch {
    // With a read-only home or a full disk, the next prompt does the same work again.
  }
}

/** The wanted files, indexed. Only those that the cache lacks, or has under another stamp, are parsed. */
export async function throughCache(cachePath: string, wanted: WantedFile[]): Promise<CachedFile[]> {
  if (wanted.length === 0) return [];
  const cached = readCache(cachePath);
  const isCurrent = ({ path, stamp }: WantedFile, i: number): boolean =>
    cached[i]?.stamp === stamp && cached[i].path === path;
  if (cached.length === wanted.length && wanted.every(isCurrent)) return cached;

  const known = new Map(cached.map((file) => [file.path, file]));
  const files: CachedFile[] = [];
  for (const { path, source, stamp, text } of wanted) {
    const old = known.get(path);
    if (old?.stamp === stamp) files.push(old);
    else files.push({ path, stamp, ...(await import("./index_file.ts")).indexFile(path, source, text) });
  }
  writeCache(cachePath, files);
  return files;
}
