// Codex has no record of what its sandbox refused: a command just fails. So refusals are told from the wording of
// tools' output, by whole lines, which keeps a source file that mentions such an error from counting as one.
import { dirname, resolve } from "../../../system/path.ts";
import type { Denial, Job } from "../../launch.ts";
import { folderRule } from "../../launch/rules.ts";
import { allowsNetwork } from "./flags.ts";

const PATCH = /^patch rejected: writing /;
/** The second wording is the one on macOS. */
const WRITE =
  /^[A-Za-z/][\w./ -]*: .*(?:: Read-only file system|[./].*: Operation not permitted|EROFS: .*|\[Errno 30\] .*)(?: \(os error \d+\))?$/;
const NETWORK =
  /^[A-Za-z][\w./ -]*(?:: | ERR! | error ).*(?:Could not resolve host|Temporary failure in name resolution|getaddrinfo (?:EAI_AGAIN|ENOTFOUND))/;

/**
 * The lines of a tool's output that look like the sandbox's doing. In code mode the output may be JSON. A rejected
 * patch does not say which files it was for, so they are added from the call's `input`.
 */
export function refusalLines(output: string, input = ""): string[] {
  const patched = [...input.matchAll(/\*\*\* (?:Add|Update|Delete) File: (.+?)(?:\n|(?<!\\)\\n)/g)].map(([, path]) =>
    path
  );
  return output.split(/\r?\n|\\n|"output":"/)
    .filter((line) => line.length < 1000 && [PATCH, WRITE, NETWORK].some((pattern) => pattern.test(line)))
    .flatMap((line) => PATCH.test(line) && patched.length > 0 ? patched.map((path) => `patch '${path}'`) : [line]);
}

/** The path in an error line: what it quotes, else what stands before the system's own words. */
function pathIn(line: string): string | undefined {
  const [, quoted] = /(?:^| )['‘]([^'’]+)['’]/.exec(line) ?? [];
  const subject = line.split(": ").at(-2);
  return quoted ?? (subject && /^\.{0,2}\//.test(subject) ? subject : subject?.split(" ").at(-1));
}

function writeDenial(line: string, job: Job): Denial {
  const named = PATCH.test(line) ? undefined : pathIn(line);
  if (!named) return { tool: "Edit", target: `(${line})`, allow: [] };
  const target = resolve(named, job.cwd);
  const folder = /^.*?[\\/]\.git(?=[\\/])/.exec(target)?.[0] ?? dirname(target);
  return {
    tool: "Edit",
    target,
    allow: job.access === "edit" ? [folderRule("Edit", folder)] : [],
  };
}

export function denialsIn(refusals: string[], job: Job): Denial[] {
  return [...new Set(refusals)].flatMap((line) => {
    if (!NETWORK.test(line)) return [writeDenial(line, job)];
    if (allowsNetwork(job)) return [];
    return [{ tool: "Network", target: `(${line})`, allow: job.access === "edit" ? ["WebFetch"] : [] }];
  });
}
