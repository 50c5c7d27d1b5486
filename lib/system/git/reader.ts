// Runs git to read a worktree. A repository's config and attributes can name programs, and none of them is started.
import { exists } from "../files.ts";
import { join } from "../path.ts";
import { runProcess } from "../process.ts";
import { surroundings } from "../surroundings.ts";
import { within } from "../within.ts";
import { findCheckout, gitFolderAt } from "./checkout.ts";

const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone fetches what it lacks, through a program that its config names. Older gits know only the second.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
  // Each would change which files a pathspec means, or which file `git config` lists.
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_CONFIG: undefined,
  LC_ALL: "C",
};

const SETTINGS = [
  // Before 2.35, git takes "false" for the name of a program.
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  // A clone can carry a bare repository in a subfolder, config and all.
  "safe.bareRepository=explicit",
  "log.showSignature=false",
  "core.quotePath=false",
  "color.ui=false",
  "color.status=false",
];

/** Git would look into a submodule by starting itself there, under the submodule's own config. */
const NO_SUBMODULES = "--ignore-submodules=dirty";

/** The filters that keep a file's contents out of the repository, by encrypting them or storing them elsewhere. */
const CONCEALING = /crypt|secret|sops|vault|gpg|seal|strongbox|\b(?:age|agenix|lfs|annex)\b/i;

/** What lies in the git folder while an operation waits to be finished. A rebase may leave the later ones too. */
const UNDER_WAY = {
  "rebase-apply/applying": "git am",
  "rebase-apply": "rebase",
  "rebase-merge": "rebase",
  "MERGE_HEAD": "merge",
  "CHERRY_PICK_HEAD": "cherry-pick",
  "REVERT_HEAD": "revert",
  "sequencer": "cherry-pick or revert",
  "BISECT_LOG": "bisect",
};

const MAX_OUTPUT = 1_000_000;

export interface Change {
  /** From the worktree's root. A renamed file has its old path first. */
  paths: string[];
  /** Undefined for a binary file. */
  lines?: { added: number; removed: number };
}

/** Every method gives undefined if git fails, or if the time is up. */
export class GitReader {
  readonly #cwd: string;
  readonly #until: number;
  readonly #env: Record<string, string>;
  /** The settings that switch the configured filters off. */
  #filtersOff: string[] = [];
  /** The way from the folder up to the worktree's root. */
  #up = "";
  /** What changes are measured from: `HEAD`, or the empty tree before the first commit. */
  #base = "HEAD";

  private constructor(cwd: string, until: number) {
    [this.#cwd, this.#until] = [cwd, until];
    const variables = Object.entries({ ...surroundings.env.toObject(), ...ENVIRONMENT });
    this.#env = Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
  }

  /** A reader for the worktree that holds `cwd`, good until the `performance.now()` time `until`. */
  static async open(cwd: string, until: number): Promise<GitReader | undefined> {
    if (!findCheckout(cwd).git) return undefined;
    const git = new GitReader(cwd, until);
    const [keys, up, head] = await Promise.all([
      git.#run(["config", "--list", "--name-only", "-z"]),
      git.#run(["rev-parse", "--show-cdup"]),
      git.#run(["rev-parse", "--verify", "--quiet", "HEAD"]),
    ]);
    if (keys === undefined || up === undefined || keys.length >= MAX_OUTPUT) return undefined;
    const filters = keys.split("\0").filter((key) => /^filter\.[^]*\.(?:clean|smudge|process|required)$/.test(key));
    // `-c` cannot spell such a name, so the filter would stay on.
    if (filters.some((key) => /[=\ufffd]/.test(key))) return undefined;
    git.#filtersOff = [...new Set(filters)].map((key) => `${key}=`);
    git.#up = up.trim();
    git.#base = (head ?? await git.#run(["hash-object", "-t", "tree", "--stdin"]) ?? "HEAD").trim();
    return git;
  }

  async #run(args: string[], onLine?: (line: string) => void): Promise<string | undefined> {
    const timeoutMs = this.#until - performance.now();
    if (timeoutMs <= 0) return undefined;
    const settings = [...SETTINGS, ...this.#filtersOff].flatMap((setting) => ["-c", setting]);
    const options = { cwd: this.#cwd, env: this.#env, timeoutMs, captureLimit: MAX_OUTPUT, onLine };
    // Ending a process takes time too, which nobody is to wait for.
    const result = await within(timeoutMs, runProcess(["git", "--no-pager", ...settings, ...args], options));
    return result?.ending.kind === "exited" && result.ending.code === 0 ? result.stdout : undefined;
  }

  /** `git diff` would rewrite the index, optional locks or not. */
  #diff(form: string[], paths: string[] = []): Promise<string | undefined> {
    const plain = ["--no-ext-diff", "--no-textconv", "--no-color", NO_SUBMODULES];
    const pathspecs = paths.map((path) => `:(top,literal)${path}`);
    return this.#run(["diff-index", "-M", ...plain, ...form, this.#base, "--", ...pathspecs]);
  }

  /** The branch, then a line for each changed or untracked file. */
  status(): Promise<string | undefined> {
    return this.#run(["status", "--short", "--branch", "--untracked-files=all", NO_SUBMODULES]);
  }

  /** The merge, rebase or the like that has been begun and not finished. The short status does not tell. */
  operation(): string | undefined {
    const folder = gitFolderAt(findCheckout(this.#cwd).root);
    return Object.entries(UNDER_WAY).find(([name]) => folder && exists(join(folder, name)))?.[1];
  }

  /** The paths of the submodules, of which the other methods see only which commit they are at. */
  async submodules(): Promise<string[] | undefined> {
    const paths = new Set<string>();
    const onLine = (line: string) => line.startsWith("160000 ") && paths.add(line.slice(line.indexOf("\t") + 1));
    return await this.#run(["ls-files", "--stage", "--", ":/"], onLine) === undefined ? undefined : [...paths];
  }

  log(count: number): Promise<string | undefined> {
    return this.#run(["log", `-${count}`, "--format=%h %s", "--encoding=UTF-8"]);
  }

  /** The tracked files that differ from the last commit, staged or not. */
  async changes(): Promise<Change[] | undefined> {
    const listing = await this.#diff(["--numstat", "-z"]);
    if (listing === undefined || listing.length >= MAX_OUTPUT) return undefined;
    return [...listing.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map((
      [, added, removed, old, path = ""],
    ) => ({
      paths: old ? [old, path] : [path],
      ...added !== "-" && { lines: { added: Number(added), removed: Number(removed) } },
    }));
  }

  /** The patch of each of these files, but for any that was too long to read. */
  async patches(paths: string[]): Promise<string[] | undefined> {
    if (paths.length === 0) return [];
    return (await this.#diff(["--patch"], paths))?.split(/(?<=\n)(?=diff --git )/)
      .filter((patch) => patch && !/\n\[\d+ characters left out\]\n/.test(patch));
  }

  /** Those of these files that a filter conceals. With filters off, their patches would show what it hides. */
  async concealed(paths: string[]): Promise<string[] | undefined> {
    if (paths.length === 0 || !CONCEALING.test(this.#filtersOff.join(" "))) return [];
    const found = await this.#run(["check-attr", "-z", "filter", "--", ...paths.map((path) => this.#up + path)]);
    const fields = found?.split("\0");
    return fields && paths.filter((_, i) => CONCEALING.test(fields[3 * i + 2] ?? ""));
  }
}
