import { hasStore, transact } from "../../memory/mod.ts";
import { judgeState } from "../../patterns/judge_queue.ts";
import { findProject } from "../../projects/known_projects.ts";
import { ignoringEntries, readPolicy, updatePolicy } from "../../projects/policy.ts";
import { type Config, configPath, expectedInstead, isSetting, readConfigFile } from "../../system/config.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { moHome } from "../../system/home.ts";
import { asObject, type JsonObject } from "../../system/json.ts";
import { resolve } from "../../system/path.ts";
import { formatColumns } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { suggest } from "../../text/spelling.ts";
import { command } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { listOf, MEANINGS, type Setting, settingNamed, valueFrom, valueOf } from "../settings.ts";

const NAMES = Object.keys(MEANINGS).filter(isSetting);
const SETTING = "its name, as `mo config` lists it";
const STORE_WAIT_MS = 2000;

/** Writes `config.json`, through a link if it is one, and with the permissions that it has. */
function writeConfigFile(home: string, stored: JsonObject): void {
  makePrivateFolder(home);
  const path = realPath(configPath(home));
  replaceFile(path, `${JSON.stringify(stored, null, 2)}\n`, { mode: (statIfExists(path)?.mode ?? 0o600) & 0o777 });
}

const EFFECTS: Partial<Record<keyof Config, string>> = {
  threshold: "It applies to `mo routines` and `mo check` at once, also for requests that are already recorded.",
  auto_learn:
    "While it is on, a redacted summary of your requests goes to Claude Code or Codex, as with `mo learn`. `mo stats` shows the cost.",
  judge: "While it is on, redacted prompts go to Claude Code or Codex, up to judge_daily_cap times a day.",
  ignored_projects: "What is already recorded stays. `mo memory forget --all --project DIR` erases it.",
  ignore_words: "What is already recorded stays. `mo memory forget` erases it.",
};

/** Null if the store cannot be read now, which must not keep anyone from their settings. */
async function judgeCallsToday(home: string): Promise<number | null> {
  try {
    return hasStore(home)
      ? (await transact(home, judgeState, { deadline: performance.now() + STORE_WAIT_MS })).calls
      : 0;
  } catch (error) {
    warn(`mo: ${describeError(error)}`);
    return null;
  }
}

function problemsIn(stored: JsonObject): string[] {
  return Object.entries(stored).flatMap(([name, value]) => {
    if (!isSetting(name)) return `"${name}" is no setting. ${suggest(name, NAMES, "")}`.trim();
    const expected = expectedInstead(name, value);
    return expected ? `${name} must be ${expected}. Set it anew, or run \`mo config unset ${name}\`.` : [];
  });
}

async function list(): Promise<void> {
  const home = moHome();
  const stored = readConfigFile(home);
  const settings = Object.fromEntries(NAMES.map((name) => [name, valueOf(stored, { name })]));
  const [calls, problems] = [await judgeCallsToday(home), problemsIn(stored)];
  if (wantsJson()) return printJson({ path: configPath(home), settings, judge_calls_today: calls, problems });
  const rows = NAMES.map((name) => [name, oneLine(JSON.stringify(settings[name]), 40), MEANINGS[name]]);
  print(formatColumns([["SETTING", "VALUE", "MEANING"], ...rows]));
  print(`\nJudge calls today (UTC): ${calls ?? "?"} of ${JSON.stringify(settings.judge_daily_cap)}.`);
  print(`Settings apply in every project, and are kept in ${configPath(home)}.`, "dim");
  for (const problem of problems) print(problem, "yellow");
}

/**
 * Stores what `change` gives for a setting, where undefined means its default, and says what now holds.
 * `added` are the items that the user has just named.
 */
function update(typed: string, change: (stored: JsonObject, setting: Setting) => unknown, added: string[] = []): void {
  const [home, setting] = [moHome(), settingNamed(typed)];
  const before = readConfigFile(home);
  const { [setting.name]: _, ...others } = before;
  const changed = change(before, setting);
  const after = changed === undefined ? others : { ...before, [setting.name]: changed };
  const isChange = JSON.stringify(after) !== JSON.stringify(before);
  // An edit made by hand since the last hook has its own time, which writing the file would lose.
  if (isChange) updatePolicy(home);
  if (isChange) writeConfigFile(home, after);
  if (isChange || added.length > 0) updatePolicy(home, spelt(setting, added));
  const value = valueOf(after, setting) ?? null;
  problemsIn(after).forEach(warn);
  if (wantsJson()) return printJson({ setting: typed, value });
  print(
    `${typed} is ${value === null ? "not set" : JSON.stringify(value)}${changed === undefined ? ", the default" : ""}.`,
  );
  const effect = EFFECTS[setting.name];
  if (effect) print(effect);
}

/** A folder is stored by its full path, since hooks run elsewhere. */
function spelt({ name }: Setting, items: string[]): string[] {
  const isFolder = (item: string): boolean => /^\.\.?(?:[\\/]|$)/.test(item) || !!statIfExists(item)?.isDirectory;
  return items.map((item) => name === "ignored_projects" && isFolder(item) ? realPath(resolve(item)) : item);
}

/** The entries that an item to be removed means. A project may have been ignored under another of its folders. */
function entriesFor(setting: Setting, item: string): string[] {
  const [folder = item] = spelt(setting, [item]);
  if (setting.name !== "ignored_projects" || !statIfExists(folder)?.isDirectory) return [folder];
  const project = findProject(folder);
  const covering = ignoringEntries(project, readPolicy(moHome()), folder);
  const own = covering.filter((it) => it.entry === folder || it.project === project.id).map(({ entry }) => entry);
  if (own.length > 0 || !covering[0]) return own.length > 0 ? own : [folder];
  throw new UserError(`"${folder}" is ignored because of "${covering[0].entry}"`, {
    remedy: "Remove that entry, which may cover other projects too.",
  });
}

const listCommand = command("list", "Show every setting, and the judge's calls today", ["mo config list --json"])
  .action(list);

const getCommand = command("get", "Print one setting's value", ["mo config get threshold"])
  .argument("<setting>", SETTING)
  .action((typed) => {
    const value = valueOf(readConfigFile(moHome()), settingNamed(typed)) ?? null;
    if (typeof value === "string" && !wantsJson()) print(value);
    else printJson(value);
  });

const setCommand = command("set", "Change a setting", [
  "mo config set threshold 5",
  "mo config set codex_models.sonnet my-model",
])
  .argument("<setting>", SETTING)
  .argument("<value...>", "its value, or all the items of a list")
  .action((typed, words) =>
    update(typed, (stored, setting) => valueFrom(stored, setting, spelt(setting, words)), words)
  );

const unsetCommand = command("unset", "Go back to a setting's default", ["mo config unset threshold"])
  .argument("<setting>", SETTING)
  .action((typed) => {
    const { [typed]: stray, ...others } = readConfigFile(moHome());
    if (isSetting(typed) || stray === undefined) {
      return update(typed, (stored, { name, entry }) => {
        const kept = entry ? Object.entries(asObject(stored[name])).filter(([key]) => key !== entry) : [];
        return kept.length > 0 ? Object.fromEntries(kept) : undefined;
      });
    }
    writeConfigFile(moHome(), others);
    if (wantsJson()) printJson({ setting: typed, value: null });
    else print(`Removed "${typed}", which is not a setting.`);
  });

const addCommand = command("add", "Add to a list", ["mo config add ignored_projects ~/work/client"])
  .argument("<list>", SETTING)
  .argument("<items...>", "what to add")
  .action((typed, items) =>
    update(typed, (stored, setting) => {
      const all = [...new Set([...listOf(stored, setting), ...spelt(setting, items)])];
      return valueFrom(stored, setting, [JSON.stringify(all)]);
    }, items)
  );

const removeCommand = command("remove", "Remove from a list", ["mo config remove ignore_words confidential"])
  .argument("<list>", SETTING)
  .argument("<items...>", "what to remove")
  .action((typed, items) =>
    update(typed, (stored, setting) => {
      const present = listOf(stored, setting);
      const going: unknown[] = items.flatMap((item) => present.includes(item) ? item : entriesFor(setting, item));
      const absent = going.find((item) => !present.includes(item));
      if (absent === undefined) return present.filter((item) => !going.includes(item));
      throw new UserError(`"${absent}" is not in ${typed}`, {
        remedy: suggest(String(absent), present.map(String), `\`mo config get ${typed}\` shows what is.`),
      });
    })
  );

const configCommand = command("config", "Show or change the settings", ["mo config", "mo config set threshold 5"])
  .option("--json", "print JSON, with any of the commands below too")
  .addCommand(listCommand)
  .addCommand(getCommand)
  .addCommand(setCommand)
  .addCommand(unsetCommand)
  .addCommand(addCommand)
  .addCommand(removeCommand)
  .action(list);

function wantsJson(): boolean {
  return configCommand.opts().json === true;
}

export default configCommand;
