// The cached index of a set of workflow files. Its first line lists the files, and each further line holds the bulk of
// one, which is read only if that workflow could match. The last gives the format and where each line ends.
import { makePrivateFolder, replaceFile } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { VERSION } from "../../system/version.ts";
import { escapeUnits } from "../../text/printable.ts";
import type { Source } from "../folders.ts";
import type { Clues } from "../matching/clues.ts";
import { type Profile, PROFILE_VERSION } from "../matching/profile.ts";
import type { Indexed, IndexEntry, WantedFile } from "./entry.ts";

/** A cache with any other value here is rebuilt. The first number is the version of its own layout. */
const FORMAT = `5 ${VERSION} ${PROFILE_VERSION}`;

const LINE_FEED = 10;
const decoder = new TextDecoder();

export type CachedFile = { path: string; stamp: string } & Indexed;

/** A file in the first line. A broken one has its fault in place of a name, and nothing after that. */
type Listed = [
  path: string,
  stamp: string,
  name: string,
  source?: Source,
  always?: boolean,
  clues?: Clues | null,
  unaccepted?: string,
];

type Bulk = Pick<IndexEntry, "description" | "samples" | "priority" | "profile" | "strict">;

class CachedEntry implements IndexEntry {
  readonly path: string;
  readonly name: string;
  readonly source: Source;
  readonly always: boolean;
  readonly clues: Clues | undefined;
  readonly changed: boolean;
  readonly #readLine: (n: number) => string;
  readonly #line: number;
  #bulk: Bulk | undefined;

  constructor(listed: Listed, readLine: (n: number) => string, line: number) {
    this.path = listed[0];
    this.name = listed[2];
    this.source = listed[3] ?? "user";
    this.always = listed[4] ?? false;
    this.clues = listed[5] ?? undefined;
    this.changed = Boolean(listed[6]);
    this.#readLine = readLine;
    this.#line = line;
  }

  get #parsed(): Bulk {
    return this.#bulk ??= JSON.parse(this.#readLine(this.#line)) as Bulk;
  }

  get description(): string {
    return this.#parsed.description;
  }

  get samples(): string[] {
    return this.#parsed.samples;
  }

  get strict(): boolean {
    return this.#parsed.strict;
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
    const bytes = Deno.readFileSync(cachePath);
    const bulkEnd = bytes.lastIndexOf(LINE_FEED);
    const [layout, ends = ""] = decoder.decode(bytes.subarray(bulkEnd + 1)).split("\t");
    const lineEnds: number[] = JSON.parse(ends);
    if (layout !== FORMAT || lineEnds.at(-1) !== bulkEnd) return [];
    const line = (n: number): string => decoder.decode(bytes.subarray(lineEnds[n - 1] ?? 0, lineEnds[n]));
    return (JSON.parse(line(0)) as Listed[]).map((listed, i) =>
      listed.length > 3
        ? {
          path: listed[0],
          stamp: listed[1],
          entry: new CachedEntry(listed, line, i + 1),
          unaccepted: listed[6] ?? "",
        }
        : { path: listed[0], stamp: listed[1], fault: listed[2] }
    );
  } catch {
    return [];
  }
}

function linesOf(file: CachedFile): [Listed, Bulk | null] {
  if ("fault" in file) return [[file.path, file.stamp, file.fault], null];
  const { name, source, always, clues, description, samples, priority, profile, strict } = file.entry;
  const listed: Listed = [file.path, file.stamp, name, source, always, clues ?? null, file.unaccepted];
  return [listed, { description, samples, priority, profile, strict }];
}

function writeCache(cachePath: string, files: CachedFile[]): void {
  try {
    makePrivateFolder(dirname(cachePath));
    const parts = files.map(linesOf);
    // In pure ASCII, a line's length is its size.
    const lines = [parts.map(([listed]) => listed), ...parts.map(([, bulk]) => bulk)]
      .map((value) => escapeUnits(JSON.stringify(value), /[^ -~]/g));
    let end = -1;
    const ends = JSON.stringify(lines.map(({ length }) => end += length + 1));
    replaceFile(cachePath, `${lines.join("\n")}\n${FORMAT}\t${ends}`, { mode: 0o600 });
  } catch {
    // With a read-only home or a full disk, the next prompt does the same work again.
  }
}

/**
 * The wanted files, indexed. Only those that the cache lacks, or has under another stamp, are parsed. At the
 * `performance.now()` time `until`, the rest are left out for the next call, but every call gets at least one further.
 */
export async function throughCache(
  cachePath: string,
  wanted: WantedFile[],
  { scope, until }: { scope: Scope; until: number },
): Promise<CachedFile[]> {
  if (wanted.length === 0) return [];
  const cached = readCache(cachePath);
  const isCurrent = ({ path, stamp }: WantedFile, i: number): boolean =>
    cached[i]?.stamp === stamp && cached[i].path === path;
  if (cached.length === wanted.length && wanted.every(isCurrent)) return cached;

  const { indexFile } = await import("./index_file.ts");
  const known = new Map(cached.map((file) => [file.path, file]));
  const files: CachedFile[] = [];
  let parsed = 0;
  for (const file of wanted) {
    const { path, source, stamp } = file;
    const old = known.get(path);
    if (old?.stamp === stamp) files.push(old);
    else if (source === "built-in" || parsed++ === 0 || performance.now() < until) {
      files.push({ path, stamp, ...indexFile(scope, file) });
    }
  }
  writeCache(cachePath, files);
  return files;
}
