/** Past these a workflow is refused. The limits on nesting and aliases are in lib/text. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;
export const MAX_STEPS = 5000;
export const MAX_YAML_TOKENS = 400_000;

/** The most problems reported for one file. */
export const MAX_PROBLEMS = 100;
