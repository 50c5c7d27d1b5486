import { isObject, type JsonObject, parseJson } from "../lib/system/json.ts";

/** A larger payload is dropped. It is far above any prompt that a model could take. */
const MAX_LENGTH = 16 * 1024 * 1024;

/** The JSON object on stdin, as soon as it is complete: a host may never close the stream. */
export async function readPayload(): Promise<JsonObject | undefined> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let text = "";
  while (text.length <= MAX_LENGTH) {
    const count = await Deno.stdin.read(buffer);
    if (count === null) return undefined;
    const piece = decoder.decode(buffer.subarray(0, count), { stream: true });
    text += piece;
    const value = piece.trimEnd().endsWith("}") && parseJson(text);
    if (isObject(value)) return value;
  }
  return undefined;
}
