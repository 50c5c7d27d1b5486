import { userHome } from "../home.ts";
import { dirname, join, resolve } from "../path.ts";
import { fitsGlob, readConfigText, readGitConfig, type Variable } from "./config.ts";

const WITH_SCHEME = /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.*)$/i;
const SCP_STYLE = /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.*)$/;

/** The URL without credentials, port or `.git`. Ids in format 1 are hashes of this, so it must never change. */
function plainUrl(url: string): string {
  const text = url.trim().replace(/[?#].*$/, "");
  const remote = WITH_SCHEME.exec(text) ?? SCP_STYLE.exec(text);
  const plain = remote ? `${remote[1]}/${remote[2]?.replace(/^\/+/, "")}`.toLowerCase() : text;
  return plain.replace(/(?:\.git)?[\\/]*$/, "");
}

/** `host/owner/repo` for any spelling of a remote's URL, or the folder of a local one. */
export function normaliseOrigin(url: string): string {
  return plainUrl(url.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, ""))
    .replace(/[\\/]$/, "")
    // Forges serve the same repositories under a second name, often for SSH on port 443.
    .replace(/^(?:ssh|altssh|www)\.(?=[^./]+\.[^/]+\/)/, "")
    .replace(/^(dev\.azure\.com)\/(?:v3\/(.*)|(.*)\/_git(\/.*))$/, "$1/$2$3$4");
}

/** The URL after the longest `insteadOf` that fits. */
function rewritten(url: string, variables: Variable[]): string {
  let best = { base: "", start: "" };
  for (const [key, start] of variables) {
    const base = /^url\.(.*)\.insteadof$/.exec(key)?.[1];
    if (base !== undefined && url.startsWith(start) && start.length > best.start.length) best = { base, start };
  }
  return best.base + url.slice(best.start.length);
}

/** The `HostName` that `~/.ssh/config` gives an alias, as people with two accounts on one forge have. */
function sshHostName(alias: string): string {
  let applies = true;
  const lines = readConfigText(join(userHome(), ".ssh/config")).matchAll(/^[ \t]*(host|hostname|match)[ \t=]+(.*)/gim);
  for (const [, keyword = "", rest = ""] of lines) {
    const words = rest.replace(/#.*|"/g, "").trim().split(/\s+/);
    if (!/hostname/i.test(keyword)) {
      const fits = (pattern: string): boolean => fitsGlob(pattern, alias);
      applies = /host/i.test(keyword) && words.some(fits) && !words.some((it) => it[0] === "!" && fits(it.slice(1)));
    } // An address, as for a tunnel, says less about the repository than the alias does.
    else if (applies) return /^[\w%.-]+\.[a-z]+$/i.test(words[0] ?? "") ? words.join("").replace("%h", alias) : alias;
  }
  return alias;
}

function withSshHost(url: string): string {
  const alias = (/^[a-z+]*ssh[a-z+]*:\/\//i.test(url) ? WITH_SCHEME : SCP_STYLE).exec(url);
  return alias?.[1] && !/^https?:/i.test(url) ? `${sshHostName(alias[1])}:${alias[2]}` : url;
}

const located = (url: string, common: string): string => url.startsWith(".") ? resolve(url, dirname(common)) : url;

/** Where `git fetch origin` would go, normalised. */
export function originOf(common: string, own: string): string | undefined {
  const variables = readGitConfig(common, own);
  const url = variables.find(([key, value]) => key === "remote.origin.url" && value)?.[1];
  return url && normaliseOrigin(withSshHost(located(rewritten(url, variables), common)));
}

/** The origin as format 1 read it: from the repository's own file, to the end of the line, with no rewriting. */
export function formatOneOrigin(common: string): string | undefined {
  const section = /^\s*\[remote\s+"origin"\]([^]*?)(?=^\s*\[|(?![^]))/m.exec(readConfigText(join(common, "config")));
  const url = /^\s*url\s*=\s*"?([^"\r\n]+)/m.exec(section?.[1] ?? "")?.[1];
  return url && plainUrl(located(url, common));
}
