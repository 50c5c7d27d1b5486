// Whether the user has yet to hear of something in the rules files. Nearly always not, and the wording is never loaded.
import { rulesLeftOut } from "../lib/rules/briefing.ts";
import type { RuleBook } from "../lib/rules/load.ts";
import type { Config } from "../lib/system/config.ts";
import { languageOf } from "../lib/text/language.ts";
import { type IndexNotice, markNoticed, unnoticed } from "../lib/workflow/index/notices.ts";
import { type HookEvent, isRelaying } from "./event.ts";

export async function ruleNotices(
  event: HookEvent,
  prompt: string,
  { files, rules }: RuleBook,
  config: Config,
): Promise<string[]> {
  const notices = unnoticed(event.scope, [
    ...files.flatMap(({ path, faults, unaccepted }): IndexNotice[] => {
      if (unaccepted?.isTrusted === false) return [{ kind: "untrusted", path, detail: "rules" }];
      const state = `${unaccepted?.version ?? ""}${faults.map(({ line, message }) => `${line} ${message}`)}`;
      return state ? [{ kind: unaccepted ? "changed" : "broken", path, detail: state }] : [];
    }),
    ...rulesLeftOut(rules).map(({ id }): IndexNotice => ({ kind: "changed", path: "", detail: id })),
  ]);
  if (notices.length === 0 || (event.attended && !markNoticed(event.scope, notices))) return [];
  const isNews = (path: string): boolean => notices.some((notice) => notice.path === path);
  const { ruleNews } = await import("./rule_news.ts");
  return ruleNews(
    files.filter(({ path }) => isNews(path)),
    isNews("") ? rules : [],
    languageOf(prompt),
    isRelaying(event, config),
  );
}
