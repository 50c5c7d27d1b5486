// Someone else's file as text that turns back into the very same bytes, whatever they were.

export type Encoding = "utf-8" | "utf-8 with mark" | "utf-16le" | "utf-16be";

export interface ExactText {
  /** Without the byte-order mark. A byte that is not UTF-8, as in a GBK file, is the lone surrogate U+DC00 plus it. */
  text: string;
  encoding: Encoding;
}

const STRAY = 0xdc00;
const strict = (): TextDecoder => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function decodeUtf8(bytes: Uint8Array): string {
  const attempt = (part: Uint8Array): string | undefined => {
    try {
      return strict().decode(part);
    } catch {
      return undefined;
    }
  };
  let text = attempt(bytes);
  if (text !== undefined) return text;
  text = "";
  for (let at = 0; at < bytes.length;) {
    const lead = bytes[at] ?? 0;
    const length = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    const character = lead < 0x80 ? String.fromCharCode(lead) : attempt(bytes.subarray(at, at + length));
    text += character ?? String.fromCharCode(STRAY + lead);
    at += character === undefined ? 1 : length;
  }
  return text;
}

export function decodeExact(bytes: Uint8Array): ExactText {
  const mark = (...start: number[]): boolean => start.every((byte, i) => bytes[i] === byte);
  if (mark(0xef, 0xbb, 0xbf)) return { text: decodeUtf8(bytes.subarray(3)), encoding: "utf-8 with mark" };
  const little = mark(0xff, 0xfe);
  if (bytes.length % 2 === 1 || !(little || mark(0xfe, 0xff))) return { text: decodeUtf8(bytes), encoding: "utf-8" };
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 2; at < bytes.length; at += 2) text += String.fromCharCode(view.getUint16(at, little));
  return { text, encoding: little ? "utf-16le" : "utf-16be" };
}

export function encodeExact({ text, encoding }: ExactText): Uint8Array {
  const whole = encoding === "utf-8" ? text : `\ufeff${text}`;
  if (encoding === "utf-16le" || encoding === "utf-16be") {
    const view = new DataView(new ArrayBuffer(whole.length * 2));
    for (let i = 0; i < whole.length; i++) view.setUint16(i * 2, whole.charCodeAt(i), encoding === "utf-16le");
    return new Uint8Array(view.buffer);
  }
  const [bytes, encoder] = [new Uint8Array(whole.length * 3), new TextEncoder()];
  let length = 0;
  for (const [i, piece] of whole.split(/([\udc80-\udcff])/u).entries()) {
    if (i % 2 === 1) bytes[length++] = piece.charCodeAt(0) - STRAY;
    else length += encoder.encodeInto(piece, bytes.subarray(length)).written;
  }
  return bytes.slice(0, length);
}

/** The line ending that a text uses first. */
export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}
