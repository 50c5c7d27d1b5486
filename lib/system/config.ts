import { damageAt, DamageError, jsonFaultOffset } from "./damage.ts";
import { readTextIfExists } from "./files.ts";
import { isObject, type JsonObject, parseJson } from "./json.ts";
import { join } from "./path.ts";

const NOTICE_ROUTES = ["auto", "host", "model"] as const;

/** The settings in `config.json`, under the names they have there. */
export const DEFAULT_CONFIG = {
  /** Counted turns that make a pattern ready. */
  threshold: 3,
  /** A reply shorter than this, with no tool call and no Markdown, is trivial. */
  trivial_chars: 50,
  /** A reply of at least this length is complex. */
  complex_chars: 500,
  /** A turn with at least this many different actions is complex. */
  complex_actions: 3,
  /** Further prompts that are only acknowledgements. */
  ack_words: [] as string[],
  /** A prompt holding one of these is never recorded. */
  ignore_words: [] as string[],
  /** Folders or origins in which nothing is recorded. */
  ignored_projects: [] as string[],
  /** The Codex model for each of `haiku`, `sonnet`, `opus` and `fable`. Without one, Codex uses its own default. */
  codex_models: {} as Record<string, string>,
  /** The model that the brain runs on. */
  brain_model: "fable",
  /** Who shows the hooks' notices: the host, its model, or whichever the app calls for. */
  notices: "auto" as typeof NOTICE_ROUTES[number],
  /** Whether built-in workflows are offered. */
  starters: true,
  /** Whether the model is advised to split a large request of several parts. */
  tier_advice: true,
  /** Whether a conversation's model is asked to point out the user's lasting wishes. */
  suggest_rules: true,
  /** Whether `mo learn` runs by itself, in the background. */
  auto_learn: false,
  /** Whether a model may settle borderline groupings. */
  judge: false,
  /** The most calls that it may make in a day. */
  judge_daily_cap: 20,
};

export type Config = typeof DEFAULT_CONFIG;

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function isSetting(name: string): name is keyof Config {
  return Object.hasOwn(DEFAULT_CONFIG, name);
}

/** What the setting should be, in words, if `value` is not that. */
export function expectedInstead(name: keyof Config, value: unknown): string | undefined {
  const sample = DEFAULT_CONFIG[name];
  const allText = (items: unknown[]): boolean => items.every((item) => typeof item === "string" && item.trim());
  if (name === "notices") return NOTICE_ROUTES.some((route) => route === value) ? undefined : "auto, host or model";
  if (typeof sample === "boolean") return typeof value === "boolean" ? undefined : "true or false";
  if (typeof sample === "string") return typeof value === "string" && /^\S+$/.test(value) ? undefined : "one word";
  if (typeof sample === "number") {
    return Number.isInteger(value) && Number(value) >= 1 ? undefined : "a whole number, 1 or more";
  }
  if (Array.isArray(sample)) return Array.isArray(value) && allText(value) ? undefined : "a list of texts";
  return isObject(value) && allText(Object.values(value)) ? undefined : "an object whose values are texts";
}

/** `config.json` as it stands, unknown keys included. */
export function readConfigFile(home: string): JsonObject {
  const text = readTextIfExists(configPath(home), { strict: true })?.trimEnd() || "{}";
  const stored = parseJson(text);
  if (isObject(stored)) return stored;
  throw new DamageError(damageAt(configPath(home), text, stored === undefined ? jsonFaultOffset(text) : 0));
}

/**
 * The settings in force. A wrong value is refused, and so is a misspelt opt-out, since a default could record a project
 * meant to be ignored.
 */
export function readConfig(home: string): Config {
  const known = Object.entries(readConfigFile(home)).filter(([name, value]) => {
    if (!isSetting(name) && !/^ignor/i.test(name)) return false;
    const expected = isSetting(name) ? expectedInstead(name, value) : "under ignored_projects or ignore_words";
    if (!expected) return true;
    const [path, text] = [configPath(home), readTextIfExists(configPath(home)) ?? ""];
    const damage = damageAt(path, text, text.lastIndexOf(`"${name}"`), `mo config unset ${name}`);
    throw new DamageError(damage, `Cannot use "${name}" in "${path}": ${JSON.stringify(value)} is not ${expected}`);
  });
  return { ...DEFAULT_CONFIG, ...Object.fromEntries(known) };
}

/** The first of the ignore words that any of the texts holds, in whichever case. */
export function ignoreWordIn(texts: string[], { ignore_words }: Config): string | undefined {
  return ignore_words.find((word) => texts.some((text) => text.toLowerCase().includes(word.toLowerCase())));
}
