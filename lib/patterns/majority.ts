/** The items with how often each occurs, commonest first and otherwise in order of appearance. */
export function byFrequency<T>(items: Iterable<T>): [item: T, count: number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function commonest<T>(items: Iterable<T>): T | undefined {
  return byFrequency(items)[0]?.[0];
}

/** The items found in at least this share of the lists, and in two if there are two; commonest first. */
export function recurring<T>(lists: T[][], share: number): T[] {
  const needed = Math.max(Math.min(2, lists.length), share * lists.length);
  return byFrequency(lists.flatMap((list) => [...new Set(list)])).filter(([, n]) => n >= needed).map(([item]) => item);
}

export function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}
