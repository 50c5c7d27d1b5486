const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/;
const ZERO_WIDTH = /[\u0300-\u036f]|[\u200b-\u200f]|[\ufe00-\ufe0f]/;

/** The terminal columns that a text takes. Chinese characters and emoji take two. */
export function displayWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (!ZERO_WIDTH.test(character)) width += character.length > 1 || WIDE.test(character) ? 2 : 1;
  }
  return width;
}

/** The text cut to fit so many columns, where a Chinese character takes two. */
export function clipToWidth(text: string, columns: number): string {
  const characters = [...text].slice(0, columns + 1);
  if (displayWidth(characters.join("")) <= columns) return text;
  while (displayWidth(characters.join("")) >= columns) characters.pop();
  return `${characters.join("")}…`;
}

export function padToWidth(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - displayWidth(text)));
}

/** Each cell padded to the width of its column. */
export function alignCells(rows: string[][]): string[][] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, displayWidth(cell)));
  return rows.map((row) => row.map((cell, i) => padToWidth(cell, widths[i] ?? 0)));
}

/** Rows as lines of aligned columns, two spaces apart. */
export function formatColumns(rows: string[][]): string {
  return alignCells(rows).map((row) => row.join("  ").trimEnd()).join("\n");
}

/** `1 turn`, `2 turns`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
