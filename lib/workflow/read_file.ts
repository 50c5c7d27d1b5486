import { describeError } from "../system/errors.ts";
import { isMissing } from "../system/files.ts";
import { MAX_FILE_BYTES, tooLarge, validateWorkflow, type Validation } from "./validator.ts";
import { fileError, type Problem } from "./problem.ts";

export interface CheckedFile extends Validation {
  path: string;
  /** Empty if the file could not be read. */
  text: string;
}

/** Windows PowerShell saves UTF-16 by default, with a mark that says so. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

function decode(bytes: Uint8Array, path: string): string | Problem {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    const lines = new TextDecoder().decode(bytes).split("\ufffd", 1).join().split("\n");
    const position = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    return { ...fileError(path, "The text is not UTF-8", "Save the file as UTF-8."), ...position };
  }
}

function readText(path: string): string | Problem {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) return fileError(path, "It is not a file", "For a folder, use --workflows-dir.");
    return size > MAX_FILE_BYTES ? tooLarge(path) : decode(Deno.readFileSync(path), path);
  } catch (error) {
    if (isMissing(error)) return fileError(path, "There is no such file", "Check the path, or where it links to.");
    return fileError(path, `Cannot read the file: ${describeError(error)}`, "Check its permissions.");
  }
}

export function checkText(text: string, path: string): CheckedFile {
  return { path, text, ...validateWorkflow(text, path) };
}

const WORKFLOW_SIGN = /^(?:name|description)\s*:|\b(?:triggers|composition)\b/m;

function quotes({ message }: Problem, text: string): boolean {
  return message.match(/[^\s"*|>!&%@:,.]{3,}/g)?.some((word) => text.includes(word)) ?? false;
}

/**
 * A model may have any file checked without approval, and a cloned repository can link to any. So a file that may
 * hold secrets instead of a workflow is not quoted.
 */
function discreetly(file: CheckedFile): CheckedFile {
  const { path, text, problems } = file;
  const telling = WORKFLOW_SIGN.test(text) ? undefined : problems.find((problem) => quotes(problem, text));
  if (!telling) return file;
  const message =
    'It does not look like a workflow, which is YAML with "name", "description", "triggers" and "composition"';
  const { line, column } = telling;
  return {
    path,
    text,
    problems: [{ ...fileError(path, message, "`mo new NAME` writes one to start from."), line, column }],
  };
}

/** Reads and validates a file. One that cannot be read has that as its problem. */
export function readWorkflowFile(path: string): CheckedFile {
  const text = readText(path);
  return typeof text === "string" ? discreetly(checkText(text, path)) : { path, text: "", problems: [text] };
}
