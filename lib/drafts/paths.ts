// A draft is meant to be committed, so it names no place on this machine.

/** A single segment is a slash command, and `/api/…` a route. */
const ABSOLUTE_PATH =
  /(?<![\w./:<>…}*-])(?:(?:file:\/\/)?\/(?!api\/|v\d\/)[\w.@-]+(?=\/\S)|~|\$HOME|%USERPROFILE%|[A-Za-z]:|\\\\[\w.$-]+)(?:[\\/]+(?:\\ |[^\s\\/"'`()<>,;，。；])+)+[\\/]?/g;

export function hasAbsolutePath(text: string): boolean {
  return text.search(ABSOLUTE_PATH) >= 0;
}

/** The text with each absolute path given from `root` if it lies inside, and otherwise by its last name alone. */
export function withoutAbsolutePaths(text: string, root?: string): string {
  return text.replace(ABSOLUTE_PATH, (path) => {
    if (root && path.length > root.length + 1 && path.startsWith(root) && /[\\/]/.test(path.charAt(root.length))) {
      return path.slice(root.length + 1).replaceAll("\\", "/");
    }
    const names = path.split(/[\\/]/).filter(Boolean);
    // The last name of a home folder is its user's.
    return /^(?:home|Users)$/.test(names.at(-2) ?? "") ? "…" : `…/${names.at(-1)}`;
  });
}
