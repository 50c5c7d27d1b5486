import { UserError } from "./errors.ts";
import { isoNow } from "./surroundings.ts";

/** The place at which one of the files that say what may be recorded stops making sense. */
export interface Damage {
  path: string;
  line: number;
  text: string;
  /** The command that puts it right, if there is one besides correcting the line. */
  command?: string | undefined;
}

export const REPAIR_COMMAND = "mo memory repair";

/** Copies a damaged file for the user to look at, and tells where to. */
export function keepDamaged(path: string): string {
  const copy = `${path}.damaged-${isoNow().replace(/\D/g, "")}`;
  Deno.copyFileSync(path, copy);
  return copy;
}

/** The damage at an offset into a file's content. */
export function damageAt(path: string, content: string, offset: number, command?: string): Damage {
  const line = content.slice(0, Math.max(0, offset)).split("\n").length;
  const text = (content.split("\n")[line - 1] ?? "").replace(/\p{C}+/gu, " ").trim();
  return { path, line, text: text.length > 80 ? `${text.slice(0, 80)}…` : text, command };
}

/** Whether more text could make JSON of this. */
function beginsJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as SyntaxError;
    return message.startsWith("Unexpected end") || Number(/ position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}

/** Where a text stops being JSON. The runtime's own message often leaves that out. */
export function jsonFaultOffset(text: string): number {
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (beginsJson(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  // After a trailing comma or a sudden end, the mistake is what came last.
  const before = text.slice(0, good).trimEnd();
  return good === text.length || (before.endsWith(",") && /[}\]]/.test(text.charAt(good))) ? before.length - 1 : good;
}

export class DamageError extends UserError {
  constructor(readonly damage: Damage, message?: string) {
    const { path, line, text, command } = damage;
    super(message ?? `Cannot read "${path}" at line ${line}${text && `: ${text}`}`, {
      remedy: `Correct it${command ? `, or run \`${command}\`` : ""}. Until then nothing is recorded.`,
      known: ["damagedFile", path, line, text, command],
    });
  }
}
