import { simplified } from "./traditional.ts";

function foldCharacter(character: string): string {
  const code = character.charCodeAt(0);
  if (code >= 0xff01) return String.fromCharCode(code - 0xfee0);
  if (code >= 0x4e00) return simplified(character);
  if (code === 0x2019) return "'";
  if (code === 0xa0 || code === 0x3000) return " ";
  return character.normalize("NFD").charAt(0);
}

/** Lower case, half width, no accents and Simplified Chinese. Every character keeps its position. */
export function fold(text: string): string {
  return text.replace(
    /[\u00a0\u00c0-\u024f\u0401\u0451\u1e00-\u1eff\u2019\u3000\u4e00-\u9fff\uff01-\uff5e]/g,
    foldCharacter,
  ).toLowerCase();
}
