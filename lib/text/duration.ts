/** `0.4s`, `2m 05s` or `1h 02m`. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000) || 0;
  const [minutes, two] = [Math.floor(seconds / 60), (n: number): string => String(Math.floor(n)).padStart(2, "0")];
  if (minutes === 0) return `${seconds < 10 ? seconds.toFixed(1) : Math.floor(seconds)}s`;
  return minutes < 60 ? `${minutes}m ${two(seconds % 60)}s` : `${Math.floor(minutes / 60)}h ${two(minutes % 60)}m`;
}
