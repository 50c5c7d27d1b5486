// Readers for JSON from outside. A value of the wrong type reads as empty, so callers need no guards of their own.

export type JsonObject = Record<string, unknown>;

/** The parsed value, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asNumber(value: unknown): number {
  return typeof value === "number" && Number.isFinite(value) ? value : 0;
}

/** JSON with each object's keys in order, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => a < b ? -1 : 1;
  return JSON.stringify(
    value,
    (_, inner) => isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(byKey)) : inner,
  );
}
