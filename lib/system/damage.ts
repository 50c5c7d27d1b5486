/** The place at which one of the files that say what may be recorded stops making sense. */
export interface Damage {
  path: string;
  line: number;
  text: string;
}

export function damageAt(path: string, line: number, text: string): Damage {
  return { path, line, text: text.replace(/\p{C}+/gu, " ").trim().slice(0, 80) };
}
