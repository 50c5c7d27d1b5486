import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";

/** The change to one file as `patch` reads it, or nothing if there is none. Undefined stands for no such file. */
export function unifiedDiff(path: string, before: string | undefined, after: string | undefined): string {
  if (before === after) return "";
  const [from, to] = [before === undefined ? "/dev/null" : path, after === undefined ? "/dev/null" : path];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch("a", "b", before ?? "", after ?? "", undefined, undefined, options);
  // The library would write a name with Chinese in it as octal escapes.
  return patch.replace(/^--- a.*\n\+\+\+ b.*\n/, () => `--- ${from}\n+++ ${to}\n`);
}
