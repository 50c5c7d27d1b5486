/** A command line for sh, with only those words quoted that have to be. */
export function posixLine(words: string[]): string {
  return words.map((word) => /^[\w./:@+=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

/** A command line for PowerShell. If no word needs quotes, cmd.exe reads it the same way. */
export function windowsLine(words: string[]): string {
  // PowerShell takes typographic single quotes for plain ones.
  const quoted = words.map((word) => /^[\w.\\/:+=-]+$/.test(word) ? word : `'${word.replace(/['‘-‛]/g, "$&$&")}'`);
  return (quoted.some((word) => word.startsWith("'")) ? "& " : "") + quoted.join(" ");
}
