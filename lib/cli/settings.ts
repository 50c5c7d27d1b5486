// Settings as they are typed on a command line. Nothing here reads the file, so a wrong value in it is no obstacle.
import { type Config, DEFAULT_CONFIG, expectedInstead, isSetting } from "../system/config.ts";
import { usageError, UserError } from "../system/errors.ts";
import { asObject, type JsonObject, parseJson } from "../system/json.ts";
import { suggest } from "../text/spelling.ts";
import { MODELS } from "../workflow/steps.ts";

export const MEANINGS: Record<keyof Config, string> = {
  threshold: "how many repeats it takes before a routine is proposed",
  trivial_chars: "a reply shorter than this, with no tool call, is ignored",
  complex_chars: "a reply this long counts towards a routine",
  complex_actions: "a request with this many different actions counts towards a routine",
  ack_words: "more prompts to ignore, like ok and thanks",
  ignore_words: "a prompt containing one of these is never recorded",
  ignored_projects: "folders, names or origins in which nothing is recorded",
  codex_models: `the Codex model for each of ${MODELS.join(", ")}`,
  brain_model: "the model that the brain runs on",
  notices: "who shows mo's notices in a conversation: auto, host (the app) or model",
  starters: "use the built-in workflows when a request matches",
  tier_advice: "advise the model to split a large request of several parts",
  suggest_rules: "suggest a rule when you give an instruction that is meant to last",
  auto_learn: "run `mo learn` automatically after 30 new requests, at most once a day",
  judge: "in close cases, ask a model which routine a request belongs to",
  judge_daily_cap: "the most calls that the judge may make in a day",
};

/** Every name that can be typed: the settings, and each entry of `codex_models`. */
export const SETTING_NAMES: string[] = [...Object.keys(MEANINGS), ...MODELS.map((model) => `codex_models.${model}`)];

export const LIST_NAMES: string[] = SETTING_NAMES.filter((name) =>
  isSetting(name) && Array.isArray(DEFAULT_CONFIG[name])
);

/** A setting, or with `entry` one key inside it. */
export interface Setting {
  name: keyof Config;
  entry?: string | undefined;
}

/** @throws {UserError} with a spelling suggestion. */
export function settingNamed(typed: string): Setting {
  const [name = "", entry] = typed.split(".");
  if (SETTING_NAMES.includes(typed) && isSetting(name)) return { name, entry };
  throw usageError(`There is no setting "${typed}"`, suggest(typed, SETTING_NAMES, "`mo config` lists them."));
}

/** What the file holds, even if it is wrong, or else the default. */
export function valueOf(stored: JsonObject, { name, entry }: Setting): unknown {
  const value = Object.hasOwn(stored, name) ? stored[name] : DEFAULT_CONFIG[name];
  return entry === undefined ? value : asObject(value)[entry];
}

function checked(name: keyof Config, value: unknown, typed: string): unknown {
  const expected = expectedInstead(name, value);
  if (!expected) return value;
  const example = name === "codex_models" ? ", as in `mo config set codex_models.sonnet MODEL`" : "";
  throw usageError(`Cannot set ${name} to "${typed}"`, `Give ${expected}${example}.`);
}

function parseWords({ name }: Setting, words: string[]): unknown {
  const text = words.join(" ");
  if (LIST_NAMES.includes(name)) return text.startsWith("[") ? parseJson(text) ?? words : words;
  if (typeof DEFAULT_CONFIG[name] === "string") return text;
  if (/^(?:on|yes)$/i.test(text)) return true;
  return /^(?:off|no)$/i.test(text) ? false : parseJson(text);
}

/** The setting's whole new value, once these words are given for it. */
export function valueFrom(stored: JsonObject, setting: Setting, words: string[]): unknown {
  const { name, entry } = setting;
  const text = words.join(" ");
  if (entry !== undefined) return checked(name, { ...asObject(stored[name]), [entry]: text }, text);
  const value = checked(name, parseWords(setting, words), text);
  if (name === "codex_models") Object.keys(asObject(value)).forEach((key) => settingNamed(`${name}.${key}`));
  return value;
}

/** The list that `add` and `remove` work on. @throws {UserError} if the setting is none, or the file has none there. */
export function listOf(stored: JsonObject, setting: Setting): unknown[] {
  const { name } = setting;
  if (!LIST_NAMES.includes(name)) throw usageError(`${name} is not a list`, `Use \`mo config set\`.`);
  const value = valueOf(stored, setting);
  if (Array.isArray(value)) return value;
  throw new UserError(`Cannot change ${name}: the file has ${JSON.stringify(value)} there, which is not a list`, {
    remedy: `\`mo config set ${name} ITEM...\` replaces it.`,
  });
}
