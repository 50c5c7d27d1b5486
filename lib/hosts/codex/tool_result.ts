// What the outputs of Codex's tool calls say, in every wording that rollouts have had.
import { asArray, asObject, asString, parseJson } from "../../system/json.ts";
import type { ToolResult } from "../../turns/outcome.ts";
import type { Remark } from "../../turns/turn.ts";

/** With `running`, the process or script goes on under that name, and a later call polls it for the rest. */
export type Output = ToolResult & { running?: string };

const HEADER =
  /^(?:(?:Chunk ID:|Wall time|Process (?:exited|running)|Exit code:|Original token count:|Total output lines:|Script (?:completed|failed|running|error:)|Output:)[^\n]*(?:\n+|$))*/;
const REFUSED =
  /^[^\n]{0,200}\b(?:rejected by (?:the )?user|[Rr]ejected[:(]|blocked by (?:policy|PreToolUse)|user (?:rejected|cancelled) MCP)/;
const ABORTED = /^(?:Wall time[^\n]*\n)?aborted\b/;
const NOT_RUN =
  /^(?:apply_patch verification failed|failed to |\w+ failed\b|unsupported call|execution error|tool call error)/;

/** 130 is a shell's code for Ctrl-C, with which the model ends what it no longer waits for. */
const byExitCode = (code: string): Output["status"] => code === "0" ? "ok" : code === "130" ? "interrupted" : "failed";

/** The text of a JSON result: its `output`, or else what was printed after it. */
function textIn(json: string): string {
  const start = json.indexOf('"output":');
  if (start < 0) return json.slice(json.indexOf("}") + 1);
  return json.slice(start).replace(/^"output": ?"|(?<!\\)"(?:,\s*"\w+":[^]*|\s*\}[\s,\]]*)$/g, "")
    .replace(/\\(u[\da-f]{4}|.)/g, (escape) => asString(parseJson(`"${escape}"`)));
}

/** The process that a script says it has left running, in whatever words it chose. */
export function processIn(text: string): Pick<Output, "running"> {
  const id = /\bsession(?:[_ ]?id)?\W{1,3}(\d+)/i.exec(text)?.[1];
  return id ? { running: `process ${id}` } : {};
}

/** A result that was printed as JSON. The client may have cut it short, so it is not parsed as a whole. */
function fromJson(text: string): Output | undefined {
  const [, code] = /[{,]\s*"exit_code": ?(-?\d+)/.exec(text) ?? [];
  if (code) return { status: byExitCode(code), output: textIn(text) };
  return /[{,]\s*"session_id": ?\d/.test(text)
    ? { status: "unknown", output: textIn(text), ...processIn(text) }
    : undefined;
}

/** The output of a tool that was called directly, or of a whole script. `ok` is only a guess without an exit code. */
export function readOutput(text: string, isShell: boolean): Output {
  const json = isShell && text.startsWith("{") && fromJson(text);
  if (json) return json;
  if (ABORTED.test(text)) return { status: "interrupted", output: "" };
  const header = HEADER.exec(text)?.[0] ?? "";
  const output = text.slice(header.length);
  const [, code] = /(?:exited with code|Exit code:) (-?\d+)/.exec(header) ?? [];
  if (code) return { status: byExitCode(code), output };
  const [, kind, id] = /running with (session|cell) ID (\w+)/.exec(header) ?? [];
  if (id) return { status: "unknown", output, running: `${kind === "cell" ? "script" : "process"} ${id}` };
  const hasFailed = header.startsWith("Script failed");
  // A script's error comes after whatever it had printed.
  if ((hasFailed || !header) && REFUSED.test(hasFailed ? output.replace(/^[^]*Script error:\s*/, "") : output)) {
    return { status: "denied", output };
  }
  if (hasFailed || (!header && NOT_RUN.test(output))) return { status: "failed", output };
  return { status: isShell ? "unknown" : "ok", output };
}

/** The results of commands that a script printed whole, in order. Many scripts print only the text. */
export function printedResults(output: string): Output[] {
  return output.split(/(?=\{\s*"chunk_id")|^(?=Chunk ID: |Exit code: )/m).map((part) => readOutput(part, true))
    .filter(({ status, running }) => status !== "unknown" || running);
}

/** The person's answers to a call of `request_user_input`. */
export function answersIn(input: string, output: string): Omit<Remark, "after">[] {
  const answers = asObject(asObject(parseJson(output)).answers);
  return asArray(asObject(parseJson(input)).questions).map(asObject).map(({ id, question }) => ({
    kind: "answer",
    text: asArray(asObject(answers[asString(id)]).answers).map(asString).join("; ").replaceAll("user_note: ", ""),
    question: asString(question),
  }));
}
