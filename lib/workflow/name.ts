const MAX_LENGTH = 80;

/** Names become file names, and Windows keeps these for devices. */
const RESERVED = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** Why a text cannot be a workflow's name or a step's id, if it cannot. Letters of any script are fine. */
export function nameFault(name: string): string | undefined {
  if (name.length > MAX_LENGTH) return `it is longer than ${MAX_LENGTH} characters`;
  if (RESERVED.test(name)) return "Windows allows no file of that name";
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u.test(name)) return undefined;
  return "it must start with a letter or digit, and hold only those, - and _";
}

/** The nearest usable name, with its words joined by `separator`. */
export function tidyName(name: string, separator: "-" | "_"): string {
  const words = name.slice(0, MAX_LENGTH).toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ["name"];
  return (RESERVED.test(words.join(separator)) ? ["my", ...words] : words).join(separator);
}
