// The package's own conversion searches the document again for every alias and every key, which is quadratic.
import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { isObject } from "../system/json.ts";
import type { Refuse } from "./yaml_error.ts";

export const MAX_NESTING = 64;

/** How much all aliases together may stand for, counting each character of text and ten for each value. */
const MAX_ALIASED = 2_000_000;

interface Anchored {
  value: unknown;
  size: number;
  height: number;
}

/** The plain data of a parsed document. With `keepSpelling`, a scalar that would print differently stays text. */
export function plainValue(root: ParsedNode | null, refuse: Refuse, keepSpelling: boolean): unknown {
  const anchors = new Map<string, Anchored>();
  let size = 0;
  let aliased = 0;
  let deepest = 0;

  function fromAlias({ source, range: [at] }: Alias.Parsed, depth: number): unknown {
    const anchored = anchors.get(source) ??
      refuse(at, `the alias *${source} has no finished anchor before it`, "If it is meant as text, put it in quotes.");
    size += anchored.size;
    aliased += anchored.size;
    deepest = Math.max(deepest, depth + anchored.height);
    if (aliased > MAX_ALIASED) refuse(at, "its aliases expand to more than 2 MB", "Use fewer or smaller aliases.");
    if (deepest > MAX_NESTING) refuse(at, `it is nested more than ${MAX_NESTING} deep`, "Flatten it.");
    return anchored.value;
  }

  function fromScalar({ value, source }: Scalar.Parsed): unknown {
    size += source.length;
    if (typeof value === "string" || value === null) return value;
    const isPlain = typeof value === "number" || typeof value === "boolean";
    return isPlain && (!keepSpelling || String(value) === source) ? value : source;
  }

  function fromMap({ items }: YAMLMap.Parsed, depth: number): unknown {
    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of items) {
      if (!isScalar(key)) {
        return refuse(key.range[0], "a key must be plain text", "Put a value that starts with { or [ in quotes.");
      }
      const content = convert(value, depth + 1);
      const sources = key.source === "<<" && key.type === "PLAIN" ? [content].flat() : undefined;
      if (sources?.every(isObject)) {
        for (const source of sources.reverse()) for (const entry of Object.entries(source)) merged.push(entry);
      } else if (own.has(key.source)) {
        refuse(
          key.range[0],
          `the key "${key.source}" is repeated`,
          "Remove one, or start a new list item with a dash.",
        );
      } else own.set(key.source, content);
    }
    return Object.fromEntries([...merged, ...own]);
  }

  function convert(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    if (isAlias(node)) return fromAlias(node, depth);
    const before = { size, deepest };
    size += 10;
    deepest = depth;
    const value = isScalar(node)
      ? fromScalar(node)
      : isMap(node)
      ? fromMap(node, depth)
      : node.items.map((item) => convert(item, depth + 1));
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before.size, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  return convert(root, 0);
}
