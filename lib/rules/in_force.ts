// Which rules a file puts in force. A hook loads this only when the file has changed.
import { versionOf } from "../projects/accepted.ts";
import { exists } from "../system/files.ts";
import { canonicalJson } from "../system/json.ts";
import type { Scope } from "../system/project.ts";
import { acceptedText, parseRules, readRules, type RulesFile, rulesIn } from "./file.ts";
import type { SavedRule } from "./rule.ts";

/** `earlier` is what it put in force when it was last read, which stands while it is broken. */
export function readRulesFile(scope: Scope, place: Pick<RulesFile, "scope" | "path">, earlier: SavedRule[]): RulesFile {
  const read = readRules(place.path, place.scope);
  const [{ text, items, faults }, written] = [read, rulesIn(read)];
  const file = { ...place, faults, isUnread: !items };
  if (place.scope !== "shared") return { ...file, rules: items ? written : earlier };
  const accepted = acceptedText(scope, text);
  const rules = rulesIn(parseRules(accepted ?? "", "shared"));
  if (!items || canonicalJson(rules) === canonicalJson(written)) return { ...file, rules };
  const lacking = (some: SavedRule[], others: SavedRule[]): string[] =>
    some.filter((rule) => !others.some((other) => canonicalJson(other) === canonicalJson(rule))).map(({ text }) =>
      text
    );
  const change = { version: versionOf(text), added: lacking(written, rules), removed: lacking(rules, written) };
  return {
    ...file,
    rules,
    unaccepted: { isTrusted: accepted !== undefined, isMissing: !exists(place.path), ...change },
  };
}
