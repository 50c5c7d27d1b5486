import { OMITTED, type Place, shellWork, type Work } from "./shell/actions.ts";
import { folderAfter, isOutside, startingFolder } from "./shell/folders.ts";
import { type Dialect, splitCommand } from "./shell/split.ts";

/** What one tool call set out to do. */
export interface ToolInput {
  work: Work[];
  /** Set for a shell line: all of it, and the subfolder that it started in. */
  command?: string;
  folder?: string;
  /** Set if it started outside the conversation's folder. */
  isAway?: true;
}

const MAX_LINE = 20_000;
const MAX_WORD = 200;
const HERE_DOCUMENT = /((?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?[^\n]{0,300}\n)[^]*?(?:^[ \t]*\2\r?$|(?![^]))/gm;

/** The line as typed, less here-documents and long words, which are a message or a file's content. */
function withoutInlineText(line: string, dialect: Dialect): string {
  let text = line.slice(0, MAX_LINE);
  if (text.length <= MAX_WORD && !text.includes("\n")) return text;
  for (const { raw } of splitCommand(text, dialect).flat().flatMap(({ words }) => words)) {
    if (raw.length > MAX_WORD || raw.includes("\n")) text = text.replace(raw, `"${OMITTED}"`);
  }
  return text.replace(HERE_DOCUMENT, `$1${OMITTED}\n$2`);
}

export function shellInput(line: string, dialect: Dialect, place: Required<Place>): ToolInput {
  const folder = startingFolder(place.cwd, place.ranIn);
  return {
    work: shellWork(line, dialect, place),
    command: withoutInlineText(line, dialect).trim(),
    ...(folder && { folder }),
    ...(isOutside(folderAfter(place.cwd, "", place.ranIn)) && { isAway: true }),
  };
}
