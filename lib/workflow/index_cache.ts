// The cached index of a set of workflow files. Its first line lists the files, and each further line holds the bulk of
// one, which is parsed only if that workflow could match.
import { makePrivateFolder, replaceFile } from "../system/files.ts";
import { dirname } from "../system/path.ts";
import { VERSION } from "../system/version.ts";
import { escapeUnits } from "../text/printable.ts";
import type { Source } from "./folders.ts";
import type { IndexEntry } from "./index_entries.ts";
import type { Clues } from "./matching/clues.ts";
import { type Profile, PROFILE_VERSION } from "./matching/profile.ts";

/** A cache with any other value here is rebuilt. The first number is the version of its own layout. */
const FORMAT = `2 ${VERSION} ${PROFILE_VERSION}`;

export type Indexed = { entry: IndexEntry } | { fault: string };

export interface WantedFile {
  path: string;
  source: Source;
  /** Changes whenever the content may have. */
  stamp: string;
  text?: string;
}

export type CachedFile = { path: string; stamp: string } & Indexed;

/** A file in the first line. A broken one has its fault in place of a name, and nothing after that. */
type Listed = [path: string, stamp: string, name: string, source?: Source, always?: boolean, clues?: Clues | null];

type Bulk = Pick<IndexEntry, "description" | "outline" | "priority" | "profile">;

class CachedEntry implements IndexEntry {
  readonly path: string;
  readonly name: string;
  readonly source: Source;
  readonly always: boolean;
  readonly clues: Clues | undefined;
  #bulk: string | Bulk;

  constructor(listed: Listed, line: string) {
    this.path = listed[0];
    this.name = listed[2];
    this.source = listed[3] ?? "user";
    this.always = listed[4] ?? false;
    this.clues = listed[5] ?? undefined;
    this.#bulk = line;
  }

  get #parsed(): Bulk {
    return typeof this.#bulk === "string" ? this.#bulk = JSON.parse(this.#bulk) as Bulk : this.#bulk;
  }

  get description(): string {
    return this.#parsed.description;
  }

  get outline(): string {
    return this.#parsed.outline;
  }

  get priority(): number {
    return this.#parsed.priority;
  }

  get profile(): Profile {
    return this.#parsed.profile;
  }
}

function readCache(cachePath: string): CachedFile[] {
  try {
    const text = Deno.readTextFileSync(cachePath);
    const lines = text.split("\n");
    // The last line also gives the length of the others, which shows a file that was cut or changed.
    if (lines.pop() !== `${FORMAT} ${text.lastIndexOf("\n")}`) return [];
    return (JSON.parse(lines[0] ?? "") as Listed[]).map((listed, i) =>
      listed.length > 3
        ? { path: listed[0], stamp: listed[1], entry: new CachedEntry(listed, lines[i + 1] ?? "") }
        : { path: listed[0], stamp: listed[1], fault: listed[2] }
    );
  } catch {
    return [];
  }
}

function linesOf(file: CachedFile): [Listed, Bulk | null] {
  if ("fault" in file) return [[file.path, file.stamp, file.fault], null];
  const { name, source, always, clues, description, outline, priority, profile } = file.entry;
  return [[file.path, file.stamp, name, source, always, clues ?? null], { description, outline, priority, profile }];
}

function writeCache(cachePath: string, files: CachedFile[]): void {
  try {
    makePrivateFolder(dirname(cachePath));
    const parts = files.map(linesOf);
    // Pure ASCII is read and parsed in half the time.
    const text = [parts.map(([listed]) => listed), ...parts.map(([, bulk]) => bulk)]
      .map((value) => escapeUnits(JSON.stringify(value), /[^ -~]/g)).join("\n");
    replaceFile(cachePath, `${text}\n${FORMAT} ${text.length}`, { mode: 0o600 });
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
