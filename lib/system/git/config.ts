// Reads git's configuration as git does, with no git executable.
import { readTextIfExists, realPath, statIfExists } from "../files.ts";
import { userHome } from "../home.ts";
import { dirname, isWindows, join, resolve } from "../path.ts";
import { surroundings } from "../surroundings.ts";

/** One variable. Its section and name are in lower case, as in `remote.origin.url`. */
export type Variable = [key: string, value: string];

/** Git's own limit, which also ends an include that includes itself. */
const MAX_DEPTH = 10;
/** Includes that fan out could otherwise hold up a hook. */
const MAX_FILES = 100;

const COMMENT = /[#;].*/;
const SECTION = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]/;
const ASSIGNMENT = /([a-z][\w-]*)[ \t]*(?:=((?:[^"\\#;\n]+|\\[^]|"(?:[^"\\\n]|\\[^])*")*))?/;
const TOKEN = new RegExp([COMMENT, SECTION, ASSIGNMENT].map(({ source }) => source).join("|"), "gi");
const ESCAPES: Record<string, string> = { "\n": "", n: "\n", t: "\t", b: "\b" };

/** A small text file of git's or ssh's. One that cannot be read, or is a device or pipe, reads as empty. */
export function readConfigText(path: string): string {
  try {
    return statIfExists(path)?.isFile && readTextIfExists(path) || "";
  } catch {
    return "";
  }
}

function parse(text: string): Variable[] {
  const variables: Variable[] = [];
  let prefix = "";
  for (const [, section, subsection, name, value = ""] of text.replaceAll("\r\n", "\n").matchAll(TOKEN)) {
    if (section) prefix = [section.toLowerCase(), ...subsection ? [subsection.replace(/\\(.)/g, "$1")] : []].join(".");
    if (!name) continue;
    const plain = value.trim().replace(/\\([^])|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
    variables.push([`${prefix}.${name.toLowerCase()}`, plain]);
  }
  return variables;
}

const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

/** Whether a text fits one of git's patterns, in which a closing slash stands for everything below. */
export function fitsGlob(pattern: string, text: string, ignoreCase = false): boolean {
  const source = pattern.replace(/\/$/, "/**").replace(
    /\*\*\/?|[*?]|\[!?(?:\w-\w|\w)+\]|[^\w/]/g,
    (part) => WILDCARDS[part] ?? (part.length > 1 ? part.replace("!", "^") : `\\${part}`),
  );
  try {
    return new RegExp(`^${source}$`, ignoreCase ? "i" : "").test(text);
  } catch {
    return false;
  }
}

const slashed = (path: string): string => isWindows ? path.replaceAll("\\", "/") : path;
const expandHome = (path: string): string => path.replace(/^~(?=\/)/, () => slashed(realPath(userHome())));

interface Repository {
  /** The git folder of the worktree in hand, which conditions are about. */
  own: string;
  /** The URLs of its remotes. They are unknown on the first reading. */
  urls: string[];
}

/** The branch that is checked out in the worktree with this git folder, if one is. */
export function branchIn(own: string): string | undefined {
  return /^ref: refs\/heads\/(.*)/.exec(readConfigText(join(own, "HEAD")))?.[1];
}

function holds(condition: string, file: string, { own, urls }: Repository): boolean {
  const [, kind, pattern = ""] = /^(gitdir(?:\/i)?|onbranch|hasconfig:remote\.\*\.url):(.*)$/.exec(condition) ?? [];
  if (kind === undefined) return false;
  if (kind === "onbranch") {
    const branch = branchIn(own);
    return branch !== undefined && fitsGlob(pattern, branch);
  }
  if (!kind.startsWith("gitdir")) return urls.some((url) => fitsGlob(pattern, url));
  const folder = expandHome(pattern).replace(/^\.(?=\/)/, () => slashed(dirname(realPath(file))));
  return fitsGlob(/^(?:[a-z]:)?\//i.test(folder) ? folder : `**/${folder}`, slashed(own), kind === "gitdir/i");
}

function readFiles(files: string[], repository: Repository): Variable[] {
  let count = 0;
  const read = (file: string, depth: number): Variable[] =>
    depth > MAX_DEPTH || ++count > MAX_FILES ? [] : parse(readConfigText(file)).flatMap(([key, value]): Variable[] => {
      const condition = /^includeif\.(.*)\.path$/.exec(key)?.[1];
      const isIncluded = key === "include.path" || (condition !== undefined && holds(condition, file, repository));
      return isIncluded ? read(resolve(expandHome(value), dirname(file)), depth + 1) : [[key, value]];
    });
  return files.flatMap((file) => read(file, 0));
}

function sharedFiles(): string[] {
  const { env } = surroundings;
  const system = isWindows ? join(env.get("ProgramFiles") ?? "", "Git/etc/gitconfig") : "/etc/gitconfig";
  const global = env.get("GIT_CONFIG_GLOBAL");
  const xdg = env.get("XDG_CONFIG_HOME") || join(userHome(), ".config");
  return [
    ...env.get("GIT_CONFIG_NOSYSTEM") ? [] : [env.get("GIT_CONFIG_SYSTEM") ?? system],
    ...global === undefined ? [join(xdg, "git/config"), join(userHome(), ".gitconfig")] : [global],
  ];
}

/** The system's, the user's and the repository's variables in git's order, with includes followed. */
export function readGitConfig(common: string, own: string): Variable[] {
  const files = [...sharedFiles(), join(common, "config"), join(own, "config.worktree")];
  const variables = readFiles(files, { own, urls: [] });
  if (!variables.some(([key]) => key.startsWith("includeif.hasconfig:"))) return variables;
  const urls = variables.filter(([key]) => /^remote\..*\.url$/.test(key)).map(([, url]) => url);
  return readFiles(files, { own, urls });
}
