// Plans what goes into each kind of host file, and how it comes out again.
import { hookedEvents, HOOKS, lackOf } from "../../hooks/events.ts";
import {
  type Displacement,
  findHandlers,
  isOriginalHandler,
  programOf,
  putHooks,
  putRules,
  takeHooks,
  takeRules,
} from "../hosts/hook_settings.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { JsonFile } from "../hosts/json_file.ts";
import { shortHash } from "../system/hash.ts";
import { canonicalJson } from "../system/json.ts";
import { commandFor } from "../system/model_command.ts";
import type { Encoding } from "../text/exact_text.ts";
import { fillIn } from "./assets.ts";
import { withBlock, withoutBlock } from "./block.ts";
import { Changes, targetOf } from "./changes.ts";
import { handlersIn, isInstalledElsewhere, type WantedFile } from "./host_folders.ts";
import type { Layout } from "./program/layout.ts";
import type { ManagedFile } from "./record.ts";

/** What is added to the name of a file that is set aside. */
export const ASIDE = ".before-mo";

/** Git may have changed the line endings of a file kept in dotfiles, which is no edit of the user's. */
const hashOf = (text: string): string => shortHash(text.replaceAll("\r\n", "\n"));

/** No host reads UTF-16 prose. */
function isReadable({ host, kind }: ManagedFile, encoding: Encoding): boolean {
  return kind === "settings" ? HOSTS[host].settings.reads(encoding) : !encoding.startsWith("utf-16");
}

export class HostFiles {
  readonly changes = new Changes();
  /** What the user should know about the plan. */
  readonly notes: string[] = [];
  /** What is left for the user to do once it is carried out. */
  readonly nextSteps: string[] = [];
  readonly #home: string;
  readonly #words: string[];
  readonly #command: string;

  constructor(home: string, { hookWords, launcher }: Layout) {
    this.#home = home;
    this.#words = hookWords;
    this.#command = commandFor(launcher);
  }

  /** Plans a file, given what an earlier install did to it, and gives what to remember; nothing if it is left alone. */
  put({ text, ...file }: WantedFile, earlier: ManagedFile | undefined): ManagedFile | undefined {
    const found = this.changes.read(file.path);
    const created = found ? earlier?.created : targetOf(file.path);
    if (found && !isReadable(file, found.encoding)) {
      this.notes.push(
        `${HOSTS[file.host].title} cannot read ${file.path}, which is ${found.encoding}. ` +
          "Save it as UTF-8 without a byte-order mark.",
      );
    }
    switch (file.kind) {
      case "settings":
        return { ...file, created, ...this.#putSettings(file, earlier) };
      case "block":
        this.changes.edit(file.path, withBlock(found?.text ?? "", fillIn(text, this.#command)));
        return { ...file, created };
      case "asset":
        return this.#putAsset(file, fillIn(text, this.#command), earlier);
      case "aside":
        if (earlier) return file;
        this.changes.replace(file.path + ASIDE, found);
        this.changes.replace(file.path, undefined);
        this.notes.push(`The original's file is kept as ${file.path}${ASIDE}.`);
        return file;
    }
  }

  /** Plans the undoing of `put`. `text` is an asset's present template, by which it is known without a record. */
  take(file: ManagedFile & { text?: string }): void {
    const found = this.changes.read(file.path)?.text;
    if (file.kind === "aside") {
      const kept = this.changes.read(file.path + ASIDE);
      if (!kept || found !== undefined) return;
      this.changes.replace(file.path, kept);
      return this.changes.replace(file.path + ASIDE, undefined);
    }
    if (found === undefined) return;
    if (file.kind === "asset") {
      const isOurs = hashOf(found) === (file.hash ?? hashOf(fillIn(file.text ?? "", this.#command)));
      if (isOurs) this.changes.replace(file.path, undefined);
      else if (file.hash) this.notes.push(`${file.path} stays, because you have changed it.`);
      return;
    }
    const rest = file.kind === "block" ? withoutBlock(found) : this.#withoutSettings(file, found);
    if (rest === "" && file.created === targetOf(file.path)) this.changes.replace(file.path, undefined);
    else this.changes.edit(file.path, rest);
  }

  /** Whether another install has taken this folder over since ours was recorded. Its entries are not ours to take. */
  isTakenOver(settings: ManagedFile): boolean {
    const json = new JsonFile(settings.path, this.changes.read(settings.path)?.text ?? "");
    const other = this.#otherInstall(json, settings);
    if (other) this.notes.push(`${settings.folder} is left as it is: its hooks start another install of mo, ${other}.`);
    return other !== undefined;
  }

  /** The rules in a file that are ours. If hooks of ours are there with no record of it, all that look so are. */
  #ownRules(json: JsonFile, { host }: ManagedFile, recorded: string[] | undefined): string[] {
    const { rules } = HOSTS[host].settings;
    if (recorded || !rules || handlersIn(json, host).length === 0) return recorded ?? [];
    return [...rules.current(this.#command), ...rules.former];
  }

  /** The program of another install, if that is what mo's hooks in these settings start. */
  #otherInstall(json: JsonFile, { host }: ManagedFile): string | undefined {
    return handlersIn(json, host).filter((handler) => isInstalledElsewhere(handler, this.#home)).map(programOf)[0];
  }

  #noteDisplacements({ host, path }: ManagedFile, displacements: Displacement[]): void {
    const { title, settings: { approval } } = HOSTS[host];
    const reason = `${title} ties its approval of a hook to the hook's position`;
    if (displacements.includes("kept in place")) {
      this.notes.push(`An empty entry stays in ${path}, so that your later hooks stay approved: ${reason}.`);
    }
    if (displacements.includes("moved")) {
      this.notes.push(`Hooks of yours move up in ${path}, and ${reason}. It skips them until you ${approval}.`);
    }
  }

  #putSettings(file: ManagedFile, earlier: ManagedFile | undefined): Pick<ManagedFile, "vacancies" | "rules"> {
    const { title, settings } = HOSTS[file.host];
    const json = new JsonFile(file.path, this.changes.read(file.path)?.text ?? "", earlier?.vacancies);
    for (const { handler } of findHandlers(json, "Stop", isOriginalHandler)) {
      this.notes.push(`mo's hook takes the place of the original's in ${file.path}, which ran: ${handler.command}`);
    }
    const other = this.#otherInstall(json, file);
    if (other) {
      this.notes.push(
        `Warning: the hooks in ${file.path} started another install of mo, ${other}, and are replaced. ` +
          "If that one is still in use, as when a container shares this folder with its host, it stops working. " +
          "To have both, give the container a settings folder of its own, or install both with the same MO_HOME.",
      );
    }
    const own = this.#ownRules(json, file, earlier?.rules);
    const wanted = settings.rules?.current(this.#command) ?? [];
    const handlersNow = (): string[] =>
      HOOKS.map(({ name }) =>
        findHandlers(json, name, settings.isOurs).map(({ handler }) => canonicalJson(handler))[0] ?? ""
      );
    const before = handlersNow();
    this.#noteDisplacements(
      file,
      putHooks(json, settings, HOOKS, [...this.#words, "hook", "--host", file.host]),
    );
    const after = handlersNow();
    const fresh = HOOKS.filter((_, at) => after[at] !== before[at]);
    if (settings.approval && fresh.length > 0) {
      const isOnlyNew = fresh.every((hook) => !before[HOOKS.indexOf(hook)]);
      const step = !before.some(Boolean)
        ? `One step is left for ${title}, which needs you to approve mo's hooks`
        : isOnlyNew
        ? `mo has new hooks (${fresh.map(({ name }) => name).join(", ")}), which ${title} needs you to approve`
        : `The command of mo's hooks has changed, so ${title} needs your approval once more`;
      this.nextSteps.push(`${step}: ${settings.approval}. Until then ${lackOf(fresh)}.`);
    }
    const added = putRules(json, settings, wanted);
    takeRules(json, settings, own.filter((rule) => !wanted.includes(rule)));
    this.changes.edit(file.path, json.text);
    return { vacancies: json.vacancies, rules: wanted.filter((rule) => added.includes(rule) || own.includes(rule)) };
  }

  #withoutSettings(file: ManagedFile, text: string): string {
    const { settings } = HOSTS[file.host];
    const json = new JsonFile(file.path, text, file.vacancies);
    takeRules(json, settings, this.#ownRules(json, file, file.rules));
    this.#noteDisplacements(file, takeHooks(json, settings, hookedEvents()));
    return json.text;
  }

  #putAsset(file: ManagedFile, text: string, earlier: ManagedFile | undefined): ManagedFile | undefined {
    const found = this.changes.read(file.path)?.text;
    if (found === undefined || [hashOf(text), earlier?.hash].includes(hashOf(found))) {
      if (found === undefined || hashOf(found) !== hashOf(text)) this.changes.replace(file.path, text);
      return { ...file, hash: hashOf(text) };
    }
    const why = earlier ? "you have changed it" : "it is your own";
    this.notes.push(`${file.path} is left alone, because ${why}. To get mo's, move it away and install again.`);
    return earlier && { ...file, hash: earlier.hash };
  }
}
