// What a person says to start, resume or free a brain run. The prompt hook loads this.
import { purposeAt, readClause } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import { ownWords } from "../text/own_words.ts";

const START =
  /(?<![\w/\\.-])(?:claude-brain(?![\w/\\-]|\.\w)|brain ?\/ ?worker loop|brain ?模式|(?:use|using|in|with) (?:the )?brain mode\b)|(?:用|开启?|启动|进入)大脑模式|fable ?(?:来?[当做]主 ?agent|规划[ ,、]*opus ?执行)|主 ?agent ?只分析[ ,、]*不动手|主从 ?agent ?循环|大脑分析[ ,、]*子 ?agent ?执行|用 ?brain ?来?[跑做]|让大脑来?拆/g;
const RESUME =
  /(?:继续|恢复)(?:上次|上一次|之前|刚才)(?:中断)?的? ?(?:(?:claude-)?brain|大脑) ?(?:任务|运行|模式)|\b(?:resume|continue) (?:the |my |our )?(?:last |previous |latest )?(?:claude-)?brain (?:run|task)\b/g;
const AUTONOMY =
  /(?:别|不要|不用|无需)再?(?:停下来?)?再?来?问我了?(?![\u4e00-\u9fff])|(?:所有|全部|一切)的?(?:问题|事情?)都?由?(?:你|主 ?agent|大脑) ?自己(?:决?定|裁定|做主)|\b(?:do ?n[o']?t|never|no need to|stop) (?:stop (?:to|and) )?ask(?:ing)? me(?: anything| any questions| questions| again)?\s*(?:$|[,.;!\n])|\bdecide (?:everything|it all) (?:by |for )?yourself/g;

/** "用大脑模式查一下为什么慢" orders a run that is to answer a question. "用大脑模式有什么好处" only asks one. */
const ORDER = /^(?:请|帮我|现在|先)*(?:用|让|(?:please )?use )/;
const REMARK = /^ ?(?:有|是|会|能|要|的|和|跟|需要|怎么|好不好|later|tomorrow|next time)|[吗呢]$/;

const CLAUSE_END = /[,;:!?。\n]|\.\s|\bbut\b|但是/;

/** The phrases in the person's own words, each with the clause around it. */
function* uses(prompt: string, phrases: RegExp): Generator<{ clause: string; at: number; after: string }> {
  const text = fold(ownWords(prompt));
  for (const { 0: phrase, index = 0 } of text.matchAll(phrases)) {
    const before = text.slice(Math.max(0, index - 200), index).split(CLAUSE_END).at(-1)?.trimStart() ?? "";
    const after = text.slice(index + phrase.length, index + phrase.length + 200).split(CLAUSE_END)[0] ?? "";
    yield { clause: (before + phrase + after).trimEnd(), at: before.length, after };
  }
}

function isAskedFor(prompt: string, phrases: RegExp): boolean {
  return [...uses(prompt, phrases)].some(({ clause, at, after }) => {
    const read = readClause(clause);
    const isOrder = at <= (ORDER.exec(clause)?.[0].length ?? -1) && !REMARK.test(after);
    // The phrase may begin with the last character of its own refusal, as in 不用大脑模式.
    return purposeAt(read, at) !== "declined" && (isOrder || read.purpose === "request");
  });
}

/** Whether the prompt asks for a brain run. One that quotes, turns down or asks about the phrase does not. */
export function brainRequestIn(prompt: string): "start" | "resume" | undefined {
  return isAskedFor(prompt, RESUME) ? "resume" : isAskedFor(prompt, START) ? "start" : undefined;
}

/** "Don't ask me" and its like, said of everything and not of one subject. */
export function asksForAutonomy(text: string): boolean {
  return [...uses(text, AUTONOMY)].some(({ clause, at }) =>
    !/\b(?:not|never|if)\b|n't|[不别]|如果/.test(clause.slice(0, at))
  );
}

/** A goal without the words that only ask for a brain run. */
export function withoutBrainPhrases(text: string): string {
  const folded = fold(text);
  const spans = [START, AUTONOMY].flatMap((phrases) => [...folded.matchAll(phrases)]);
  return spans.reduce(
    (rest, { 0: { length }, index = 0 }) => rest.slice(0, index) + ";".repeat(length) + rest.slice(index + length),
    text,
  );
}
