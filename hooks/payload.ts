import { isObject, type JsonObject, parseJson } from "../lib/system/json.ts";

/** A larger payload is dropped. It is far above any prompt that a model could take. */
const MAX_LENGTH = 16 * 1024 * 1024;

const decoder = new TextDecoder();
const buffer = new Uint8Array(64 * 1024);

/** The next piece of stdin, or undefined at its end. */
export async function readInput(): Promise<string | undefined> {
  const count = await Deno.stdin.read(buffer);
  return count === null ? undefined : decoder.decode(buffer.subarray(0, count), { stream: true });
}

/** The JSON object on stdin that begins with `start`, as soon as it is complete: a host may never close the stream. */
export async function readPayload(start: string): Promise<JsonObject | undefined> {
  let text = "";
  for (let piece: string | undefined = start; piece !== undefined; piece = await readInput()) {
    text += piece;
    if (text.length > MAX_LENGTH) break;
    const value = piece.trimEnd().endsWith("}") && parseJson(text);
    if (isObject(value)) return value;
  }
  return undefined;
}
