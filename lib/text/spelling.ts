/** Insertions, deletions, changes and swaps of neighbours that turn one word into the other. */
function editDistance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const changed = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        changed,
        (above[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        swapped ? (before[j - 2] ?? 0) + 1 : i + j,
      );
    }
    before = above;
    above = row;
  }
  return above[b.length] ?? 0;
}

/** The name that was most likely meant, if any is near enough. */
export function closestName(typed: string, names: Iterable<string>): string | undefined {
  const word = typed.slice(0, 100).toLowerCase();
  let best: string | undefined;
  let limit = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const name of names) {
    const known = name.slice(0, 100).toLowerCase();
    const distance = word.length >= 3 && known.startsWith(word) ? 1 : editDistance(word, known);
    if (distance < limit) [best, limit] = [name, distance];
  }
  return best;
}

/** `Did you mean "x"?`, or the fallback if no name is near. */
export function suggest(typed: string, names: Iterable<string>, fallback: string): string {
  const name = closestName(typed, names);
  return name === undefined ? fallback : `Did you mean "${name}"?`;
}
