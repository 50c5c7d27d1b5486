export type TaskResult = "OK" | "FAILED" | "BLOCKED";

export interface ResultLine {
  verdict: TaskResult;
  /** What follows the verdict on its line, if anything. */
  reason: string;
  /** The answer without the line. */
  body: string;
}

/** Tells a model how to end its answer. */
export const RESULT_REQUEST = 'End your answer with a line of its own: "Result: OK" if you did the task, ' +
  '"Result: FAILED" if you could not, or "Result: BLOCKED" if it needs something that only the user can give.';

const RESULT =
  /^[\s#*_`"-]*(?:result|结果|結果)[\s*_`]*[:：][\s*_`]*(ok|failed|blocked|成功|失败|失敗|阻塞|受阻)(?![a-z])(.*)$/i;

const CHINESE: Record<string, TaskResult> = {
  成功: "OK",
  失败: "FAILED",
  失敗: "FAILED",
  阻塞: "BLOCKED",
  受阻: "BLOCKED",
};

/** A sign-off or a closing fence may follow the line. One further up is only being quoted. */
const LINES_FROM_END = 3;

/** The `Result:` line that ends an answer, in English or Chinese, with or without Markdown. */
export function readResultLine(answer: string): ResultLine | undefined {
  const lines = answer.trimEnd().split(/\r?\n/);
  for (let at = lines.length - 1, seen = 0; at >= 0 && seen < LINES_FROM_END; at--) {
    const line = (lines[at] ?? "").slice(0, 2000);
    if (line.trim()) seen++;
    const [, word, rest = ""] = RESULT.exec(line) ?? [];
    // "Result: OK | FAILED" repeats the request and answers nothing.
    if (!word || /^[\s*_`",]*(?:[|/]|or\b)?[\s*_`"]*(?:FAILED|BLOCKED)\b/.test(rest)) continue;
    return {
      verdict: CHINESE[word] ?? word.toUpperCase() as TaskResult,
      reason: rest.replace(/^[\s*_`".,:;。，：—–-]+/, "").trim(),
      body: [...lines.slice(0, at), ...lines.slice(at + 1)].join("\n").trimEnd(),
    };
  }
  return undefined;
}
