import type { YamlPath } from "../text/yaml.ts";

/** Something wrong in a workflow file. An error makes it unusable; a warning does not. */
export interface Problem {
  severity: "error" | "warning";
  file: string;
  line: number;
  column: number;
  message: string;
  /** What to do about it, as a full sentence. */
  suggestion: string;
}

/** A problem that has yet to be given its place in the file. */
export interface UnplacedProblem extends Pick<Problem, "severity" | "message" | "suggestion"> {
  path: YamlPath;
  part?: "key";
}

export function error(path: YamlPath, message: string, suggestion: string): UnplacedProblem {
  return { severity: "error", path, message, suggestion };
}

export function warning(path: YamlPath, message: string, suggestion: string): UnplacedProblem {
  return { severity: "warning", path, message, suggestion };
}

/** An error about a file as a whole. */
export function fileError(file: string, message: string, suggestion: string): Problem {
  return { severity: "error", file, line: 1, column: 1, message, suggestion };
}

/** One line in the form that editors and CI logs turn into a link. */
export function formatProblem({ file, line, column, severity, message, suggestion }: Problem): string {
  return `${file}:${line}:${column}: ${severity}: ${message}. ${suggestion}`;
}

/** The first error in a few words, without the file's name. */
export function summariseErrors(problems: Problem[]): string {
  const [first, ...others] = problems.filter(({ severity }) => severity === "error");
  if (!first) return "";
  return `line ${first.line}: ${first.message}${others.length ? ` (and ${others.length} more)` : ""}`;
}
