// How rules and proposals are shown to a person, alike in a terminal and a conversation.
import { readCounts } from "../../checks/counts.ts";
import { switchesCheckOff } from "../../checks/waivers.ts";
import { MAX_BRIEFING_BYTES, rulesLeftOut } from "../../rules/briefing.ts";
import type { RuleAddition } from "../../rules/edit.ts";
import type { RulesFile } from "../../rules/file.ts";
import { loadRules, type RuleBook } from "../../rules/load.ts";
import { areRulesOff, RULE_SCOPES, type SavedRule } from "../../rules/rule.ts";
import type { Scope } from "../../system/project.ts";
import type { Language } from "../../text/language.ts";
import { oneLine } from "../../text/printable.ts";
import { wording } from "../../text/wording.ts";
import { inline } from "../../text/yaml_edit.ts";
import { countConversations } from "../../turns/chronology.ts";
import { TEXT } from "../wording.ts";
import type { RuleOutcome } from "./decisions.ts";
import type { RuleProposal } from "./proposals.ts";

const SAY = wording({
  headings: {
    project: "In this project, for you alone",
    shared: "In this project, for the team",
    user: "In every project",
  },
  where: { project: "for this project", shared: "for the team, in .mo/rules.yaml", user: "for every project" },
  none: 'No rules yet. Add one with: mo remember "Never push to main."',
  off: "MO_RULES=off is set, so these rules are not sent to the model, and their checks are off.",
  saved: (id: string, where: string, text: string) => `Saved the rule ${id} ${where}: ${text}`,
  known: (id: string, where: string, text: string) => `You already have that rule ${where} (${id}): ${text}`,
  moved: (id: string, where: string, text: string) => `The rule ${id} is now ${where}: ${text}`,
  toCommit: "  Commit .mo/rules.yaml to share that. Each teammate needs mo, and accepts the file with `mo trust`.",
  similar: (id: string, text: string) =>
    `  This similar rule still applies: ${text}\n  To remove it: mo rules remove ${id}`,
  removed: (id: string, text: string) => `Removed the rule: ${text}\n  To undo that: mo rules restore ${id}`,
  kept: (id: string, where: string, text: string) => `The rule ${id} still applies ${where}: ${text}`,
  declined: (text: string) => `Declined, and it will not be proposed again: ${text}`,
  check: (check: string) => `check: ${check}`,
  checkOff: (check: string) => `check (off until you fix it): ${check}`,
  count: (stopped: number, overridden: number) => `stops: ${stopped}, overridden: ${overridden}`,
  enforced: (id: string) =>
    `The rule ${id} is enforced from now on. To turn its check off: mo rules enforce ${id} --off`,
  unenforced: (id: string, text: string) => `The rule ${id} no longer has a check. The model still gets it: ${text}`,
  guess: "a guess, based only on your wording",
  failure: (conversations: number) => `it has failed in ${conversations} conversations`,
  outdated: (text: string) => `Remove, since its command works again: ${text}`,
  replaces: (text: string) => `in place of: ${text}`,
  fault: (path: string, line: number, message: string) => `${path}, line ${line}: ${message}`,
  stands: "Its earlier rules still apply.",
  untrusted: (path: string) =>
    `${path} has rules for the team. They stay off until you run \`mo trust\` in a terminal.`,
  changed: (path: string) =>
    `${path} has changed. The version that you accepted applies until you run \`mo trust\` in a terminal.`,
  missing: (path: string) =>
    `${path} is not in this checkout. The rules that you accepted from it still apply. To drop them, run \`mo trust rules --revoke\`.`,
  unquoted: "Run `mo rules` in a terminal to see what is wrong.",
  added: (text: string) => `  New: ${text}`,
  dropped: (text: string) => `  Removed: ${text}`,
  leftOut:
    `These rules do not fit in the ${MAX_BRIEFING_BYTES} bytes that mo sends to the model. Shorten or remove some:`,
}, {
  headings: { project: "本项目，仅对你生效", shared: "本项目，团队共用", user: "所有项目" },
  where: { project: "用于本项目", shared: "团队共用，位于 .mo/rules.yaml", user: "用于所有项目" },
  none: "还没有规则。可以这样添加：mo remember 不要推送到 main。",
  off: "已设置 MO_RULES=off，模型不会收到这些规则，也不会检查。",
  saved: (id, where, text) => `已保存规则 ${id}（${where}）：${text}`,
  known: (id, where, text) => `已经有这条规则 ${id}（${where}）：${text}`,
  moved: (id, where, text) => `规则 ${id} 已改为${where}：${text}`,
  toCommit: "  提交 .mo/rules.yaml 即可共享。每位队友都需要装有 mo，并用 `mo trust` 接受这个文件。",
  similar: (id, text) => `  这条相似的规则仍然生效：${text}\n  要删除它：mo rules remove ${id}`,
  removed: (id, text) => `已删除规则：${text}\n  要恢复它：mo rules restore ${id}`,
  kept: (id, where, text) => `规则 ${id} 继续生效（${where}）：${text}`,
  declined: (text) => `已拒绝，以后不再提议：${text}`,
  check: (check) => `检查：${check}`,
  checkOff: (check) => `检查有误，改正后才生效：${check}`,
  count: (stopped, overridden) => `拦下 ${stopped} 次，放行 ${overridden} 次`,
  enforced: (id) => `规则 ${id} 从现在起强制执行。要关闭它的检查：mo rules enforce ${id} --off`,
  unenforced: (id, text) => `规则 ${id} 已不再检查，但仍会交给模型：${text}`,
  guess: "只是根据措辞做的猜测",
  failure: (conversations) => `在 ${conversations} 次对话中失败过`,
  outdated: (text) => `这条命令又能用了，建议删除：${text}`,
  replaces: (text) => `取代：${text}`,
  fault: (path, line, message) => `${path} 第 ${line} 行有误：${message}`,
  stands: "它之前的规则仍然生效。",
  untrusted: (path) => `${path} 里有团队规则。在终端运行 \`mo trust\` 之后才会生效。`,
  changed: (path) => `${path} 有改动。在终端运行 \`mo trust\` 之前，仍按你接受过的规则执行。`,
  missing: (path) => `当前工作目录里没有 ${path}。你接受过的团队规则仍然生效，可用 \`mo trust rules --revoke\` 停用。`,
  unquoted: "在终端运行 `mo rules` 可查看原因。",
  added: (text) => `  新增：${text}`,
  dropped: (text) => `  删除：${text}`,
  leftOut: `交给模型的规则不能超过 ${MAX_BRIEFING_BYTES} 字节，以下几条放不下。请缩短或删除一些：`,
});

const MAX_QUOTED = 10;

const listed = ({ id, text }: SavedRule): string => `  ${id}  ${text}`;

/** What is wrong with a file, or awaits trust in it. Without `quotes`, it has none of the words that await trust. */
export function fileNews(
  { path, scope, rules, faults, unaccepted, isUnread }: RulesFile,
  language: Language,
  { quotes = true } = {},
): string[] {
  const say = SAY(language);
  const mayQuote = quotes || scope !== "shared";
  const broken = faults.slice(0, MAX_QUOTED).map(({ line, message }) =>
    say.fault(path, line, mayQuote ? message : say.unquoted)
  );
  if (!unaccepted) return isUnread && rules.length > 0 ? [`${broken[0]} ${say.stands}`] : broken;
  if (!unaccepted.isTrusted) return [...broken, say.untrusted(path)];
  if (unaccepted.isMissing) return [say.missing(path)];
  const some = (texts: string[]): string[] =>
    quotes ? texts.slice(0, MAX_QUOTED).map((text) => oneLine(text, 200)) : [];
  return [
    ...broken,
    [say.changed(path), ...some(unaccepted.added).map(say.added), ...some(unaccepted.removed).map(say.dropped)].join(
      "\n",
    ),
  ];
}

/** Names the rules that no model is handed for lack of room, if there are any. */
export function leftOutNews(rules: SavedRule[], language: Language): string[] {
  const others = rulesLeftOut(rules).map((rule) => listed({ ...rule, text: oneLine(rule.text, 80) }));
  return others.length > 0 ? [[SAY(language).leftOut, ...others].join("\n")] : [];
}

export function bookWarnings({ rules, files }: RuleBook, language: Language, options?: { quotes: boolean }): string[] {
  return [
    ...files.flatMap((file) => fileNews(file, language, options)),
    ...leftOutNews(rules, language),
    ...areRulesOff() ? [SAY(language).off] : [],
  ];
}

/** The rules in force by scope, the strongest first, each with its check and what that has stopped. */
export function rulesText(scope: Scope, rules: SavedRule[], language: Language): string {
  const [say, counts] = [SAY(language), readCounts(scope, rules)];
  const withCheck = (rule: SavedRule): string => {
    if (rule.check === undefined) return listed(rule);
    const { stopped = 0, overridden = 0 } = counts.get(rule.id) ?? {};
    const check = say[rule.enforced ? "check" : "checkOff"](oneLine(inline(rule.check), 300));
    return `${listed(rule)}\n          ${check}${stopped > 0 ? `  (${say.count(stopped, overridden)})` : ""}`;
  };
  const sections = RULE_SCOPES.toReversed().flatMap((name) => {
    const own = rules.filter((rule) => rule.scope === name);
    return own.length > 0 ? [say.headings[name], ...own.map(withCheck)].join("\n") : [];
  });
  return sections.join("\n") || say.none;
}

/** What to say of a rule that has just been given a check, or has lost it. */
export function checkNews({ id, text, check, scope }: SavedRule, language: Language): string {
  const say = SAY(language);
  const news = check === undefined ? say.unenforced(id, text) : say.enforced(id);
  return scope === "shared" ? `${news}\n${say.toCommit}` : news;
}

/** The sentence as it would be saved, then what speaks for and against it. A quote proves only that it was said. */
export function proposalLines(
  { text, kind, quotes, replaces, failure }: Omit<RuleProposal, "id">,
  language: Language,
  { shownQuotes = 2 } = {},
): [string, ...string[]] {
  const say = SAY(language);
  if (kind === "outdated") return [say.outdated(text)];
  const distinct = quotes.filter((quote, at) => quotes.findIndex(({ text }) => text === quote.text) === at);
  return [
    text,
    ...replaces ? [say.replaces(replaces.text)] : [],
    ...distinct.slice(0, shownQuotes).map(({ date, text }) => TEXT(language).youSaid(date, oneLine(text, 120))),
    ...kind === "guess" ? [say.guess] : [],
    ...failure ? [say.failure(countConversations(failure.turns))] : [],
    ...!failure && switchesCheckOff(text) ? [TEXT(language).switchesCheckOff] : [],
  ];
}

export function proposalsText(proposals: RuleProposal[], language: Language): string {
  return proposals.map((proposal) => `  ${proposal.id}  ${proposalLines(proposal, language).join("\n          ")}`)
    .join("\n");
}

/** What was saved, and whether there is still room for every rule. */
export async function savedText(scope: Scope, addition: RuleAddition, language: Language): Promise<string> {
  const { rules } = await loadRules(scope);
  return [outcomeText({ outcome: "saved", ...addition }, language), ...leftOutNews(rules, language)].join("\n");
}

export function outcomeText(done: RuleOutcome, language: Language): string {
  const [say, { id, text }] = [SAY(language), done.rule];
  const sharing = done.outcome !== "declined" && done.rule.scope === "shared" ? [say.toCommit] : [];
  switch (done.outcome) {
    case "saved":
      return [
        say[done.isNew ? "saved" : "known"](id, say.where[done.rule.scope], text),
        ...done.isNew ? sharing : [],
        ...done.similar.slice(-3).map((other) => say.similar(other.id, other.text)),
      ].join("\n");
    case "moved":
      return [say.moved(id, say.where[done.rule.scope], text), ...sharing].join("\n");
    case "kept":
      return say.kept(id, say.where[done.rule.scope], text);
    case "declined":
      return say.declined(text);
    case "removed":
      return say.removed(id, text);
  }
}
