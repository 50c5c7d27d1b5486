import { simplified } from "./traditional.ts";

function foldCharacter(character: string): string {
  const code = character.charCodeAt(0);
  if (code >= 0xff01) return String.fromCharCode(code - 0xfee0);
  if (code >= 0x4e00) return simplified(character);
  if (code === 0x2019) return "'";
  return code === 0x130 ? "i" : " ";
}

/** Lower case, half width and Simplified Chinese. Every character keeps its position. */
export function fold(text: string): string {
  return text.replace(/[\u00a0\u0130\u2019\u3000\u4e00-\u9fff\uff01-\uff5e]/g, foldCharacter).toLowerCase();
}
