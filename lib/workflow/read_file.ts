import { describeError } from "../system/errors.ts";
import { isMissing } from "../system/files.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { fileError, type Problem } from "./problem.ts";
import { tooLarge, validateWorkflow, type Validation } from "./validator.ts";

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

/** Reads and validates a file. One that cannot be read has that as its problem. */
export function readWorkflowFile(path: string): CheckedFile {
  const text = readText(path);
  return typeof text === "string" ? checkText(text, path) : { path, text: "", problems: [text] };
}
