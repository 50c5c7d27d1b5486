import { UserError } from "./errors.ts";
import { readTextIfExists } from "./files.ts";
import { isObject, type JsonObject, parseJson } from "./json.ts";
import { join } from "./path.ts";

/** The settings in `config.json`, under the names they have there. */
export interface Config {
  /** Counted turns that make a pattern ready. */
  threshold: number;
  /** A reply shorter than this, with no tool call and no Markdown, is trivial. */
  trivial_chars: number;
  /** A reply of at least this length is complex. */
  complex_chars: number;
  /** A turn with at least this many different actions is complex. */
  complex_actions: number;
  /** Further prompts that are only acknowledgements. */
  ack_words: string[];
  /** A prompt holding one of these is never recorded. */
  ignore_words: string[];
  /** Folders or origins in which nothing is recorded. */
  ignored_projects: string[];
  /** The Codex model for each of `haiku`, `sonnet`, `opus` and `fable`. Without one, Codex uses its own default. */
  codex_models: Record<string, string>;
  /** The model that the brain runs on. */
  brain_model: string;
  /** Whether a model may settle borderline groupings. */
  judge: boolean;
  /** The most calls that it may make in a day. */
  judge_daily_cap: number;
}

export const DEFAULT_CONFIG: Config = {
  threshold: 3,
  trivial_chars: 50,
  complex_chars: 500,
  complex_actions: 3,
  ack_words: [],
  ignore_words: [],
  ignored_projects: [],
  codex_models: {},
  brain_model: "fable",
  judge: false,
  judge_daily_cap: 20,
};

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
  const stored = parseJson(readTextIfExists(configPath(home))?.trim() || "{}");
  if (isObject(stored)) return stored;
  throw new UserError(`Cannot read "${configPath(home)}": it is not a JSON object`, {
    remedy: "Correct the file, or delete it to get the defaults.",
  });
}

/** The settings in force. A wrong value is refused, since a default could record a project meant to be ignored. */
export function readConfig(home: string): Config {
  const known = Object.entries(readConfigFile(home)).filter(([name, value]) => {
    if (!isSetting(name)) return false;
    const expected = expectedInstead(name, value);
    if (!expected) return true;
    throw new UserError(`Cannot use "${name}" in "${configPath(home)}": ${JSON.stringify(value)} is not ${expected}`, {
      remedy: `Correct it, or run \`mo config unset ${name}\`.`,
      chinese: `${configPath(home)} 里 ${name} 的值无效。请改正，或运行 \`mo config unset ${name}\`。`,
    });
  });
  return { ...DEFAULT_CONFIG, ...Object.fromEntries(known) };
}
