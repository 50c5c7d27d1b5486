// What may be the text of a rule, in a rules file or in a workflow.
import { EXIT, usageError, UserError } from "../system/errors.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";

/** Every rule is paid for each time that a model is handed it. */
export const MAX_RULE_LENGTH = 1000;

const COMMAND = /^(?:(?:remove|delete|list)(?:[ ,]+r?\d\w{0,4})*\.?|-h|--[a-z]+)$/i;

/** The words on one line, without quotes around the whole. */
export function tidySentence(words: string): string {
  return oneLine(words, Infinity).replace(/^"([^"]*)"$|^“([^“”]*)”$|^'([^']*)'$/, "$1$2$3").trim();
}

/** Why a tidy sentence cannot be a rule, if it cannot. */
export function sentenceFault(rule: string): string | undefined {
  if (!rule) return "it is empty";
  if (rule.length > MAX_RULE_LENGTH) return `it is over ${MAX_RULE_LENGTH} characters`;
  return redact(rule) === rule ? undefined : "it seems to hold a secret";
}

/** The words as they would be saved. @throws {UserError} if they cannot be a rule. */
export function ruleFrom(words: string): string {
  const rule = tidySentence(words);
  if (COMMAND.test(rule)) {
    throw usageError(
      `Cannot add "${rule}" as a rule: it looks like a command`,
      "`mo rules` lists the rules, and `mo rules remove ID` removes one. For a workflow's, use `mo rule NAME` and `mo rule NAME remove NUMBER`.",
    );
  }
  const fault = sentenceFault(rule);
  if (!fault) return rule;
  if (!rule || rule.length > MAX_RULE_LENGTH) {
    throw new UserError(`Cannot add the rule: ${fault}`, {
      remedy: 'Say it in a sentence or two, such as "Never force-push."',
      known: ["ruleLength", MAX_RULE_LENGTH],
      exitCode: EXIT.usage,
    });
  }
  throw new UserError(`Cannot add the rule: ${fault}, and rules are sent to models`, {
    remedy: "Name the variable or file that holds the value instead.",
    known: ["ruleSecret"],
  });
}
