// Free text in a model's command brings up an approval prompt, so the prompt hook leaves the user's request here and
// `mo step start` picks it up. It is kept, redacted, only until the turn ends.
import { DEFAULT_HOST, isHostName } from "../../hosts/profiles.ts";
import { listFolder, makePrivateFolder, readJsonObject, removeIfExists, replaceFile } from "../../system/files.ts";
import { asString } from "../../system/json.ts";
import { dirname, join, relativeInside } from "../../system/path.ts";
import { isoNow, surroundings } from "../../system/surroundings.ts";
import type { HostName } from "../../turns/turn.ts";
import { requestPath } from "./marks.ts";

export interface KeptPrompt {
  session: string;
  host: HostName;
  /** The project's root. */
  root: string;
  task: string;
  at: string;
}

const VERSION = 1;

/** A turn that was interrupted has no Stop hook to remove its request. */
const LIFETIME_MS = 60 * 60_000;

function isFresh({ at }: KeptPrompt): boolean {
  return surroundings.now() - Date.parse(at) < LIFETIME_MS;
}

function readAll(home: string): Map<string, KeptPrompt> {
  const folder = dirname(requestPath(home, ""));
  return new Map(
    listFolder(folder).filter(({ name }) => /^[\da-f]{16}\.json$/.test(name)).map(({ name }) => {
      const { version, session, host, root, task, at } = readJsonObject(join(folder, name));
      const texts = { session: asString(session), root: asString(root), task: asString(task) };
      const time = version === VERSION ? asString(at) : "";
      return [join(folder, name), { ...texts, host: isHostName(host) ? host : DEFAULT_HOST, at: time }];
    }),
  );
}

export function leaveRequest(home: string, request: Omit<KeptPrompt, "at">): void {
  for (const [path, other] of readAll(home)) if (!isFresh(other)) removeIfExists(path);
  const path = requestPath(home, request.session);
  makePrivateFolder(dirname(path));
  const text = JSON.stringify({ version: VERSION, ...request, at: isoNow() });
  replaceFile(path, text, { mode: 0o600, disposable: true });
}

/**
 * The request of one of these conversations. If the host names none, it is the request made in the project that holds
 * `cwd`, provided that there is only one.
 */
export function findRequest(home: string, sessions: string[], cwd: string): KeptPrompt | undefined {
  const fresh = [...readAll(home).values()].filter(isFresh).sort((a, b) => a.at < b.at ? 1 : -1);
  if (sessions.length > 0) return fresh.find(({ session }) => sessions.includes(session));
  const here = fresh.filter(({ root }) => relativeInside(root, cwd) !== undefined);
  return here.length === 1 ? here[0] : undefined;
}
