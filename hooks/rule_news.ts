// Tells the user, once, of a rules file that is broken or awaits trust, and of rules that there is no room for.
import { fileNews, leftOutNews } from "../lib/drafts/rules/wording.ts";
import type { RulesFile } from "../lib/rules/file.ts";
import type { SavedRule } from "../lib/rules/rule.ts";
import type { Language } from "../lib/text/language.ts";
import { NOTICES } from "./wording.ts";

/** Where the model has to pass the notice on, it is shown no word of a rule that the user has not accepted. */
export function ruleNews(files: RulesFile[], rules: SavedRule[], language: Language, isRelayed: boolean): string[] {
  const news = files.flatMap((file) => fileNews(file, language, { quotes: !isRelayed }));
  return [...news, ...leftOutNews(rules, language)].map(NOTICES(language).says);
}
