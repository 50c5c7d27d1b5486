// Errors as a conversation shows them. Their English is the error's own message and remedy.
import type { KnownError, KnownErrors } from "../lib/system/errors.ts";
import type { Language } from "../lib/text/language.ts";
import { wording } from "../lib/text/wording.ts";

type Sentences = { [Name in keyof KnownErrors]: (...values: KnownErrors[Name]) => string };

const ERRORS = wording<Sentences | undefined>(undefined, {
  locked: () => "另一个 mo 进程正在使用记忆库，请等它结束后再试。",
  rebuildPending: () => "记忆库尚待升级或重建。可运行 `mo memory repair` 立即完成。",
  damagedStore: () => "记忆库已损坏，但没有丢失或改动任何内容。请再试一次，mo 会先从备份重建。",
  damagedFile: (path, line, text, command) =>
    `${path} 第 ${line} 行有误：${text}。请改正${command ? `，或运行 \`${command}\`` : ""}。在此之前不会记录任何内容。`,
  noPattern: (id) => `本项目没有编号为 ${id} 的重复任务。\`mo routines --all\` 会列出所有编号。`,
  patternAccepted: (id, workflow) =>
    `重复任务 ${id} 已经保存为工作流 ${workflow}。可用 \`mo routines restore ${id}\` 重新打开。`,
  patternDeclined: (id) => `重复任务 ${id} 已被拒绝。可用 \`mo routines restore ${id}\` 重新打开。`,
  noWorkflow: (name, meant) => `找不到工作流 ${name}。${meant ? `是不是 ${meant}？` : "`mo list` 会列出全部。"}`,
  invalidWorkflow: (path, problems) => `无法使用 ${path}：${problems}（详见 \`mo validate\`）`,
  nameTaken: (name, path) => `无法保存工作流 ${name}：${path} 已存在。请换个名字，或直接修改那个文件。`,
  changedMeanwhile: (path) => `无法修改 ${path}：文件刚被改动过，请重试。`,
  ruleLength: (most) => `规则不能为空，也不能超过 ${most} 个字符。请用一两句话说明。`,
  ruleSecret: () => "规则里似乎有密钥，没有写入。请改为说明它所在的变量或文件。",
  noRule: (id) => `找不到规则 ${id}。"mo rules" 和 "mo rules --proposed" 会列出所有编号。`,
  brokenRules: (path, line, message) => `${path} 第 ${line} 行有误，没有做任何改动：${message}`,
  ruleShared: (path, workflow) =>
    `无法只改动 ${path} 的这条规则（可能用了 YAML 别名）。请用 \`mo edit ${workflow}\` 修改。`,
});

/** The cause and remedy of a known error; undefined in English. */
export function translateError([name, ...values]: KnownError, language: Language): string | undefined {
  const sentence = ERRORS(language)?.[name] as ((...given: typeof values) => string) | undefined;
  return sentence?.(...values);
}
