import { asObject, type JsonObject, parseJson } from "../system/json.ts";
import { readLines } from "../system/lines.ts";

/** A longer line of a transcript is skipped. Real ones reach a few megabytes. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** The lines of a transcript, or only those whose text matches. One that is damaged or half written comes as `{}`. */
export function* recordsIn(path: string, mustHold?: RegExp): Generator<JsonObject> {
  const decoder = new TextDecoder();
  for (const { bytes } of readLines(path, 0, MAX_LINE_BYTES)) {
    const text = decoder.decode(bytes);
    if (!mustHold || mustHold.test(text)) yield asObject(parseJson(text));
  }
}
