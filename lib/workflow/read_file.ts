import { describeError } from "../system/errors.ts";
import { EncodingError, readTextIfExists, statIfExists } from "../system/files.ts";
import { fileError, type Problem } from "./problem.ts";
import { MAX_FILE_BYTES, tooLarge, validateWorkflow, type Validation } from "./validator.ts";

export interface CheckedFile extends Validation {
  path: string;
  /** Empty if the file could not be read. */
  text: string;
}

function readText(path: string): string | Problem {
  try {
    const info = statIfExists(path);
    if (!info) return fileError(path, "There is no such file", "Check the path, or where it links to.");
    if (!info.isFile) return fileError(path, "It is not a file", "For a folder, use --workflows-dir.");
    return info.size > MAX_FILE_BYTES ? tooLarge(path) : readTextIfExists(path, { strict: true }) ?? "";
  } catch (error) {
    if (error instanceof EncodingError) {
      const { encoding, line, column } = error;
      return { ...fileError(path, `The text is not ${encoding}`, "Save the file as UTF-8."), line, column };
    }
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
