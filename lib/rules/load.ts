// The rules in force. An ordinary hook pays a stat for each file and a read of its cached form, and parses no YAML.
import { readTrust, trustPath } from "../projects/trust.ts";
import { describeError } from "../system/errors.ts";
import { makePrivateFolder, readJsonObject, replaceFile, stampOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { VERSION } from "../system/version.ts";
import type { RulesFile } from "./file.ts";
import { RULE_SCOPES, type RuleScope, rulesPath, type SavedRule, SHARED_FILE } from "./rule.ts";

const CACHE_FORMAT = 2;

export interface RuleBook {
  /** Each once, the weakest first. */
  rules: SavedRule[];
  /** The files that there are, and a shared one that is missed. */
  files: RulesFile[];
}

async function throughCache(scope: Scope, place: { scope: RuleScope; path: string }): Promise<RulesFile | undefined> {
  const own = stampOf(place.path);
  // Shared rules that were accepted hold even in a checkout that lacks the file.
  const trust = place.scope === "shared" ? stampOf(trustPath(scope.home)) : undefined;
  if (!own && !trust) return undefined;
  const stamp = `${VERSION} ${CACHE_FORMAT} ${own} ${trust && `${trust} ${scope.project.id}`}`;
  const cachePath = join(scope.home, "cache", `rules-${shortHash(place.path)}.json`);
  const cached = readJsonObject(cachePath) as { stamp?: string; file?: RulesFile };
  if (cached.stamp === stamp) return cached.file;
  const isNone = !own && !readTrust(scope).files.has(SHARED_FILE);
  const file = isNone
    ? undefined
    : (await import("./in_force.ts")).readRulesFile(scope, place, cached.file?.rules ?? []);
  try {
    makePrivateFolder(dirname(cachePath));
    replaceFile(cachePath, JSON.stringify({ stamp, file }), { mode: 0o600, disposable: true });
  } catch {
    // With a read-only home or a full disk, the next call reads the file again.
  }
  return file;
}

/** It never throws: a file that cannot be read has that as its fault, and the others hold. */
export async function loadRules(scope: Scope): Promise<RuleBook> {
  const files: RulesFile[] = [];
  for (const name of RULE_SCOPES) {
    const path = rulesPath(scope, name);
    const file = path && await throughCache(scope, { scope: name, path }).catch((error): RulesFile => (
      { scope: name, path, rules: [], faults: [{ line: 1, message: describeError(error) }] }
    ));
    if (file) files.push(file);
  }
  const all = files.flatMap(({ rules }) => rules);
  const strongest = new Map(all.map((rule) => [rule.id, rule]));
  return { files, rules: all.filter((rule) => strongest.get(rule.id) === rule) };
}
