// Plans what goes into each kind of host file, and how it comes out again.
import { allowRules, putRules, takeRules } from "../hosts/claude/settings.ts";
import { findHandlers, isOriginalHandler, putHooks, takeHooks } from "../hosts/hook_settings.ts";
import { JsonFile } from "../hosts/json_file.ts";
import { shortHash } from "../system/hash.ts";
import { commandFor } from "../system/model_command.ts";
import type { Encoding } from "../text/exact_text.ts";
import { fillIn } from "./assets.ts";
import { withBlock, withoutBlock } from "./block.ts";
import { Changes, targetOf } from "./changes.ts";
import type { Layout } from "./program.ts";
import type { Managed } from "./record.ts";
import { HOSTS, type Wanted } from "./sites.ts";

/** What is added to the name of a file that is set aside. */
export const ASIDE = ".before-mo";

/** Git may have changed the line endings of a file kept in dotfiles, which is no edit of the user's. */
const hashOf = (text: string): string => shortHash(text.replaceAll("\r\n", "\n"));

/** Claude Code reads its settings in any of these encodings, and Codex its hooks in one. Neither reads UTF-16 prose. */
function isReadable({ host, kind }: Managed, encoding: Encoding): boolean {
  return kind === "settings" ? host === "claude" || encoding === "utf-8" : !encoding.startsWith("utf-16");
}

export class HostFiles {
  readonly changes = new Changes();
  /** What the user should know about the plan. */
  readonly notes: string[] = [];
  readonly #words: string[];
  readonly #command: string;

  constructor({ hookWords, launcher }: Layout) {
    this.#words = hookWords;
    this.#command = commandFor(launcher);
  }

  /** Plans a file, given what an earlier install did to it, and gives what to remember; nothing if it is left alone. */
  put({ text, ...file }: Wanted, earlier: Managed | undefined): Managed | undefined {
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
  take(file: Managed & { text?: string }): void {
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

  /** The rules in a file that are ours. If hooks of ours are there with no record of it, all that look so are. */
  #ownRules(json: JsonFile, file: Managed, recorded: string[] | undefined): string[] {
    if (recorded || file.host !== "claude") return recorded ?? [];
    return findHandlers(json, "Stop", HOSTS.claude.isOurs).length > 0 ? allowRules(this.#command) : [];
  }

  #putSettings(file: Managed, earlier: Managed | undefined): Pick<Managed, "vacancies" | "rules"> {
    const json = new JsonFile(file.path, this.changes.read(file.path)?.text ?? "", earlier?.vacancies);
    if (findHandlers(json, "Stop", isOriginalHandler).length > 0) {
      this.notes.push(`mo's hook takes the place of the original's in ${file.path}.`);
    }
    const own = this.#ownRules(json, file, earlier?.rules);
    const wanted = file.host === "claude" ? allowRules(this.#command) : [];
    putHooks(json, HOSTS[file.host], [...this.#words, "hook", "--host", file.host]);
    const added = putRules(json, wanted);
    takeRules(json, own.filter((rule) => !wanted.includes(rule)));
    this.changes.edit(file.path, json.text);
    return { vacancies: json.vacancies, rules: wanted.filter((rule) => added.includes(rule) || own.includes(rule)) };
  }

  #withoutSettings(file: Managed, text: string): string {
    const json = new JsonFile(file.path, text, file.vacancies);
    takeRules(json, this.#ownRules(json, file, file.rules));
    takeHooks(json, HOSTS[file.host]);
    return json.text;
  }

  #putAsset(file: Managed, text: string, earlier: Managed | undefined): Managed | undefined {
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
