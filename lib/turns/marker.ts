import { tidySignature } from "./signature.ts";

/** What `<!-- meta-orchestrator: sig=… family=… -->` in a reply, or `mo record`, declares about a turn. */
export interface Marker {
  signature?: string;
  family?: string;
  matched?: string;
  pattern?: number;
  intent?: string;
  trivial?: true;
}

const OPENING = /<!--\s{0,9}meta-orchestrator:/;
const MAX_LENGTH = 2000;
const FIELD = /-->|--trivial\b|\b([a-z]{1,20})=(?:"([^"]*)"|“([^”]*)”)?/g;

/** The last line of a reply that holds a marker, from where the marker starts. */
export function findMarkerLine(reply: string): string | undefined {
  if (!reply.includes("meta-orchestrator:")) return undefined;
  const line = reply.split("\n").findLast((line) => OPENING.test(line) && line.includes("-->"));
  return line?.slice(line.search(OPENING)).slice(0, MAX_LENGTH);
}

/** A workflow's name, or undefined for the ways of saying that there was none. */
export function matchedName(value: string | undefined): string | undefined {
  return value && !/^(?:null|none|)$/i.test(value.trim()) ? value.trim() : undefined;
}

/** The fields of a marker line, in any order. Unknown or unreadable ones are left out. */
export function parseMarker(line: string): Marker | undefined {
  const found = [...line.matchAll(FIELD)];
  const end = found.findIndex(([text]) => text === "-->");
  if (end < 0) return undefined;
  const fields = new Map(
    found.slice(0, end).map(({ 0: text, 1: name, 2: quoted, 3: curly, index }, i) => {
      const bare = line.slice(index + text.length, found[i + 1]?.index).trim();
      return [name ?? text, quoted ?? curly ?? (name === "sig" ? bare : bare.split(/\s/)[0] ?? "")];
    }),
  );
  const signature = tidySignature(fields.get("sig") ?? "");
  const [family, intent, matched] = [fields.get("family"), fields.get("intent"), matchedName(fields.get("matched"))];
  const pattern = /^\d{1,9}$/.test(fields.get("pattern") ?? "") && Number(fields.get("pattern"));
  // A reply that explains the syntax has placeholders where the values would be.
  if (/^(?:\.{3}|…|<)/.test(signature)) return undefined;
  const marker: Marker = {
    ...(signature && { signature }),
    ...(family && { family }),
    ...(matched && { matched }),
    ...(pattern && { pattern }),
    ...(intent && { intent }),
    ...(fields.has("--trivial") && { trivial: true }),
  };
  return Object.keys(marker).length > 0 ? marker : undefined;
}
