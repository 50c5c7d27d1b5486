// Changing the rules files at the user's request. Every line that is not concerned stays as it was written.
import { acceptVersion } from "../projects/accepted.ts";
import { rememberProject } from "../projects/known_projects.ts";
import { UserError } from "../system/errors.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "../system/files.ts";
import { asArray, asObject } from "../system/json.ts";
import { whileLocked } from "../system/lock.ts";
import { dirname, join, relativeInside } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { decodeExact, encodeExact } from "../text/exact_text.ts";
import { jsonSchemaText, keepSchema } from "../text/json_schema.ts";
import { parseYaml } from "../text/yaml.ts";
import { editYaml, type YamlEdit } from "../text/yaml_edit.ts";
import { acceptedText, parseRules, readRules, RULES_SCHEMA, RULES_VERSION } from "./file.ts";
import { loadRules } from "./load.ts";
import { RULE_SCOPES, ruleId, type RuleScope, rulesPath, type SavedRule, SHARED_FILE } from "./rule.ts";
import { overlaps } from "./sameness.ts";
import { ruleFrom } from "./sentence.ts";

const SCHEMA_FILE = "rules.schema.json";

const NEW_FILE = `# yaml-language-server: $schema=./${SCHEMA_FILE}\nversion: ${RULES_VERSION}\nrules:\n`;

export function rulesJsonSchema(): string {
  return jsonSchemaText("mo rules", RULES_SCHEMA);
}

/** A rule to put at the end of a file unless it is there, the id of one to take out, or one with its new check. */
type Change = { add: SavedRule } | { remove: string } | { recheck: SavedRule };

function checkEdits({ text: rule, check }: SavedRule, written: unknown, at: number): YamlEdit[] {
  const [item, path] = [asObject(written), ["rules", at, "check"]];
  if (check === undefined) return "check" in item ? [{ op: "remove", path }] : [];
  return [..."rule" in item ? [] : [{ op: "set" as const, path: ["rules", at], value: { rule } }], {
    op: "set",
    path,
    value: check,
  }];
}

function editsFor(text: string, change: Change): YamlEdit[] {
  const { items = [] } = parseRules(text, "user");
  if ("remove" in change) {
    return items.flatMap((item, at): YamlEdit[] =>
      item?.id === change.remove ? [{ op: "remove", path: ["rules", at] }] : []
    )
      .reverse();
  }
  if ("recheck" in change) {
    const written = asArray(asObject(parseYaml(text, "")).rules);
    return items.flatMap((item, at) =>
      item?.id === change.recheck.id ? checkEdits(change.recheck, written[at], at) : []
    );
  }
  const { id, text: rule, check } = change.add;
  if (items.some((item) => item?.id === id)) return [];
  const value = check === undefined ? rule : { rule, check };
  return [
    items.length > 0
      ? { op: "insert", path: ["rules", items.length], value }
      : { op: "set", path: ["rules"], value: [value] },
  ];
}

function changed(written: string, change: Change, path: string): string {
  const isBare = parseYaml(written, path) === null;
  const text = isBare ? written.replace(/[^\r\n]$/, "$&\n") + NEW_FILE : written;
  const edited = editYaml(text, editsFor(text, change));
  if (edited !== undefined) return edited;
  throw new UserError(`Cannot change one rule in "${path}" without changing more than that`, {
    remedy: "A YAML alias may share it. Make the change with `mo rules edit`.",
  });
}

/** The file of a scope, for writing. @throws {UserError} if there can be none, or it leads out of the project. */
export function writablePath(scope: Scope, name: RuleScope): string {
  const path = rulesPath(scope, name);
  if (!path) {
    throw new UserError("Cannot share a rule here: your home folder is not a project", {
      remedy: "Use --global for a rule of your own that applies in every project.",
    });
  }
  const isOutside = (place: string): boolean => relativeInside(scope.project.root, realPath(place)) === undefined;
  if (name === "shared" && [path, dirname(path)].some(isOutside)) {
    throw new UserError(`Cannot change "${path}": it links out of the project`, {
      remedy: "Replace the link with a file.",
    });
  }
  return path;
}

/** Writes a file in the encoding that it has, with the schema beside it if it names that. */
export function writeRules(scope: Scope, name: RuleScope, text: string = NEW_FILE): void {
  const path = writablePath(scope, name);
  if (name !== "shared") makePrivateFolder(dirname(path));
  if (name === "project") rememberProject(scope);
  if (text.includes(SCHEMA_FILE)) keepSchema(join(dirname(path), SCHEMA_FILE), rulesJsonSchema());
  const info = statIfExists(path);
  const encoding = info ? decodeExact(Deno.readFileSync(path)).encoding : "utf-8";
  const mode = info?.mode ? info.mode & 0o777 : name !== "shared" && 0o600;
  replaceFile(realPath(path), encodeExact({ text, encoding }), mode ? { mode } : {});
}

/** Works a change out, and gives what makes it. @throws {UserError} if the file cannot take it. */
function prepare(scope: Scope, name: RuleScope, change: Change): () => void {
  const path = writablePath(scope, name);
  const { text, items, faults: [fault] } = readRules(path, name);
  if (!items && fault) {
    throw new UserError(`Cannot change "${path}", which has an error at line ${fault.line}: ${fault.message}`, {
      remedy: "Nothing was changed.",
      known: ["brokenRules", path, fault.line, fault.message],
    });
  }
  const edited = changed(text, change, path);
  // The user's own change is accepted, and never someone else's along with it.
  const accepted = name === "shared" && changed(acceptedText(scope, text) ?? "", change, path);
  return () => {
    if (edited !== text && (text || "add" in change)) writeRules(scope, name, edited);
    if (accepted) acceptVersion(scope, SHARED_FILE, accepted);
  };
}

/** Makes all the changes, in order, or none. Each is to another file. */
function apply(scope: Scope, changes: [RuleScope, Change][]): Promise<void> {
  return whileLocked(scope.home, "rules.lock", () => {
    for (const make of changes.map(([name, change]) => prepare(scope, name, change))) make();
  });
}

export interface RuleAddition {
  rule: SavedRule;
  /** False if it was in force already. */
  isNew: boolean;
  /** The other rules that share most of its words. */
  similar: SavedRule[];
}

/**
 * Puts a rule in force. One that is private to this project is moved if a wider scope is asked for.
 * @throws {UserError} if the words cannot be a rule, or the file is broken.
 */
export async function saveRule(
  scope: Scope,
  words: string,
  into: RuleScope = "project",
  check?: unknown,
): Promise<RuleAddition> {
  const text = ruleFrom(words);
  const { rules, files } = await loadRules(scope);
  const id = ruleId(text);
  const copies = files.flatMap(({ rules }) => rules).filter((rule) => rule.id === id);
  const similar = rules.filter((other) => other.id !== id && overlaps(text, other.text));
  const known = copies.findLast((copy) => copy.scope === into || into === "project");
  if (known) return { rule: known, isNew: false, similar };
  const own = copies.find((copy) => copy.scope === "project");
  const rule = { id, text, ...(check !== undefined && { check }), ...own, scope: into };
  await (own ? moveRule(scope, own, into) : apply(scope, [[into, { add: rule }]]));
  return { rule, isNew: true, similar };
}

export function deleteRule(scope: Scope, rule: SavedRule): Promise<void> {
  return apply(scope, [[rule.scope, { remove: rule.id }]]);
}

/** Gives a rule that check, or with none takes its check away. */
export async function setCheck(
  scope: Scope,
  { id, text, scope: name }: SavedRule,
  check?: unknown,
): Promise<SavedRule> {
  const rule = { id, text, scope: name, ...(check !== undefined && { check }) };
  await apply(scope, [[name, { recheck: rule }]]);
  return rule;
}

export async function moveRule(scope: Scope, rule: SavedRule, into: RuleScope): Promise<void> {
  if (into !== rule.scope) await apply(scope, [[into, { add: rule }], [rule.scope, { remove: rule.id }]]);
}

/** The scope that the flags of a command name, if any. */
export function scopeNamed(flags: { global?: unknown; shared?: unknown; private?: unknown }): RuleScope | undefined {
  return RULE_SCOPES.find((_, at) => [flags.global, flags.shared, flags.private][at]);
}
