/** A command line for sh, with only those words quoted that have to be. */
export function posixLine(words: string[]): string {
  return words.map((word) => /^[\w./:@+=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

/** The first word of a line that `posixLine` wrote. */
export function firstWord(line: string): string {
  const [word = ""] = /^(?:'[^']*'|\\'|[^\s'])*/.exec(line) ?? [];
  return word.replace(/'([^']*)'|\\(')/g, "$1$2");
}

/** A PowerShell string, in which typographic single quotes count as plain ones. */
export function powerShellText(text: string): string {
  return `'${text.replace(/['‘-‛]/g, "$&$&")}'`;
}

/** A command line for PowerShell. If no word needs quotes, cmd.exe reads it the same way. */
export function windowsLine(words: string[]): string {
  const quoted = words.map((word) => /^[\w.\\/:+=-]+$/.test(word) ? word : powerShellText(word));
  return (quoted.some((word) => word.startsWith("'")) ? "& " : "") + quoted.join(" ");
}
