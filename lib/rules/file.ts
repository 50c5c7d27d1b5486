// Reading a rules file.
import * as v from "valibot";
import { lastAccepted, versionOf } from "../projects/accepted.ts";
import { readTrust } from "../projects/trust.ts";
import { describeError } from "../system/errors.ts";
import { EncodingError, readTextIfExists, statIfExists } from "../system/files.ts";
import { asObject, isObject } from "../system/json.ts";
import type { Scope } from "../system/project.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { readYaml } from "../text/yaml.ts";
import { YamlError } from "../text/yaml_error.ts";
import { readCheck } from "./check.ts";
import { ruleId, type RuleScope, type SavedRule, SHARED_FILE } from "./rule.ts";
import { MAX_RULE_LENGTH, sentenceFault, tidySentence } from "./sentence.ts";

export const RULES_VERSION = 1;

const MAX_FILE_BYTES = 256 * 1024;

const sentence = v.pipe(
  v.string(),
  v.maxLength(MAX_RULE_LENGTH),
  v.description("One sentence that holds its own condition."),
);

const texts = (about: string) => v.optional(v.pipe(v.union([v.string(), v.array(v.string())]), v.description(about)));

const check = v.strictObject({
  never: texts("The action, or first words of a command, that is refused."),
  before: texts("What is refused until `needs` has run since the last edit and did not fail."),
  after: texts("What `needs` has to follow before the turn ends."),
  needs: texts("An action, a command, a skill or an agent type. All of a list are needed."),
  with: texts("Only if the command has this text or flag."),
  without: texts("Only if it lacks this text or flag."),
  branch: texts("Only if it writes to this branch."),
  path: texts("Only for files that fit this glob, from the project's root."),
});

/** For editors. Reading forgives more than this does, and names the line of what it cannot use. */
export const RULES_SCHEMA = v.strictObject({
  version: v.optional(v.literal(RULES_VERSION)),
  rules: v.nullish(v.array(v.union([sentence, v.strictObject({ rule: sentence, check: v.optional(check) })]))),
});

export interface Fault {
  line: number;
  /** What is wrong and what to do about it, in sentences. */
  message: string;
}

export interface ParsedRules {
  /** One for each item of the list, with nothing for an item that has a fault. Undefined if there is no telling. */
  items: (SavedRule | undefined)[] | undefined;
  faults: Fault[];
}

export interface RulesFile {
  scope: RuleScope;
  path: string;
  /** Those in force. While a file is broken or awaits trust, they are those of an earlier version. */
  rules: SavedRule[];
  faults: Fault[];
  /** Set if a fault hides all its rules, and not just one. */
  isUnread?: boolean;
  /** Set if a shared file has rules that differ from those that the user has accepted. */
  unaccepted?: { isTrusted: boolean; isMissing: boolean; version: string; added: string[]; removed: string[] };
}

/** Without quotes, YAML reads "Commits: keep them small" as a key and its value. */
function textOf(item: unknown): string | undefined {
  const [pair, another] = Object.entries(asObject(item));
  const text = !isObject(item) ? item : "rule" in item ? item.rule : undefined;
  if (typeof text === "string") return text;
  return typeof pair?.[1] === "string" && !another && pair[0] !== "check" ? pair.join(": ") : undefined;
}

/** How YAML has made something else of a rule without quotes than its writer meant, if it has. */
function misreading(rule: string, lines: string[], line: number): string | undefined {
  const [own = "", next = ""] = lines.slice(line - 1, line + 1);
  if (own.includes(`${rule} #`) && /^\S/.test(own.slice(own.indexOf(`${rule} #`) + rule.length + 2))) {
    return 'YAML ends it at the "#"';
  }
  const isJoined = /^\s+- /.test(next) && rule.includes(` ${next.trim()}`) &&
    !/[|>"']/.test(own.replace(/^[\s-]*(?:rule: *)?(.?).*/, "$1"));
  return isJoined ? "the next line is indented further, and so has become part of it" : undefined;
}

const unreadable = (line: number, message: string): ParsedRules => ({
  items: undefined,
  faults: [{ line, message: oneLine(redact(message), 300) }],
});

export function parseRules(text: string, scope: RuleScope): ParsedRules {
  let document;
  try {
    document = readYaml(text, "");
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    return unreadable(error.position.line, `${error.reason.replace(/\.$/, "")}. ${error.remedy}`);
  }
  const { value, locate } = document;
  const { version = RULES_VERSION, rules, ...rest } = asObject(value);
  const [stray] = Object.keys(rest);
  const form = 'The file holds "rules:" and then one "- " line for each rule.';
  if (Number(version) !== RULES_VERSION) {
    return unreadable(
      locate(["version"]).line,
      `This mo knows only version ${RULES_VERSION}. Correct it, or update mo.`,
    );
  }
  if (stray !== undefined) return unreadable(locate([stray], "key").line, `There is no key "${stray}". ${form}`);
  if (!isObject(value ?? {}) || !Array.isArray(rules ?? [])) return unreadable(locate(["rules"]).line, form);
  const [faults, lines] = [[] as Fault[], text.split(/\r\n?|\n/)];
  const items = ((rules ?? []) as unknown[]).map((item, at) => {
    const written = item === null ? "" : textOf(item);
    const text = tidySentence(written ?? "");
    const { line } = locate(["rules", at]);
    const fault = written === undefined ? "it is not a sentence" : sentenceFault(text) ?? misreading(text, lines, line);
    const { rule, check, ...others } = asObject(item);
    const [stray] = rule === undefined ? [] : Object.keys(others);
    if (fault) faults.push({ line, message: `This rule is left out, since ${fault}. Reword it, or put it in quotes.` });
    else if (stray) {
      faults.push({ line, message: `A rule has no key "${oneLine(redact(stray), 40)}". Its sentence holds.` });
    }
    if (fault) return undefined;
    const saved = { id: ruleId(text), text, scope };
    if (rule === undefined || check === undefined || check === null) return saved;
    const enforced = readCheck(check);
    if (typeof enforced !== "string") return { ...saved, check, enforced };
    const message = `This rule's sentence holds, but its check is off, since ${redact(enforced)}`;
    faults.push({ line: locate(["rules", at, "check"], "key").line, message });
    return { ...saved, check };
  });
  return { items, faults };
}

/** A file's text with its rules. The text is empty if there is no such file, or it cannot be read. */
export function readRules(path: string, scope: RuleScope): ParsedRules & { text: string } {
  let text;
  try {
    const info = statIfExists(path);
    if (info && (!info.isFile || info.size > MAX_FILE_BYTES)) {
      return { text: "", ...unreadable(1, `It is not a file of at most ${MAX_FILE_BYTES / 1024} KB. Replace it.`) };
    }
    text = readTextIfExists(path, { strict: true }) ?? "";
  } catch (error) {
    const parsed = error instanceof EncodingError
      ? unreadable(error.line, `It is not ${error.encoding}. Save the file as UTF-8.`)
      : unreadable(1, `${describeError(error)}. Check its permissions.`);
    return { text: "", ...parsed };
  }
  return { text, ...parseRules(text, scope) };
}

export function rulesIn({ items = [] }: ParsedRules): SavedRule[] {
  return items.filter((item) => item !== undefined);
}

/** The version of the shared file that is in force while it holds this text. Undefined if none was ever accepted. */
export function acceptedText(scope: Scope, text: string): string | undefined {
  const isAccepted = text && readTrust(scope).files.get(SHARED_FILE)?.versions.includes(versionOf(text));
  return isAccepted ? text : lastAccepted(scope, SHARED_FILE);
}
