// Changes to a YAML text by splicing, so that every line that is not concerned stays as its author wrote it.
import { isMap, isScalar, isSeq, type ParsedNode, parseDocument } from "yaml";
import { canonicalJson, isObject } from "../system/json.ts";
import { lineEndOf } from "./exact_text.ts";
import { parseYaml, stringifyYaml, type YamlPath } from "./yaml.ts";
import { YamlError } from "./yaml_error.ts";

/** `set` gives a mapping's key or a list's index a value, `insert` puts an item at a list's index, `remove` takes out either. */
export type YamlEdit =
  | { op: "set" | "insert"; path: YamlPath; value: unknown }
  | { op: "remove"; path: YamlPath };

/** A list's item or a mapping's pair, from its dash or key to the end of its value. */
interface Span {
  start: number;
  end: number;
}

const splice = (text: string, { start, end }: Span, put = ""): string => text.slice(0, start) + put + text.slice(end);
const lineStart = (text: string, at: number): number => at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
const nextLine = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length;

/** Where a value's last character ends. The parser's own range of a block takes in the comments after it. */
function endOf(text: string, node: ParsedNode): number {
  const pair = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  const last = pair ? pair.value ?? pair.key : isSeq(node) && !node.flow ? node.items.at(-1) : undefined;
  return last ? endOf(text, last) : text.slice(0, node.range[1]).trimEnd().length;
}

function spansOf(text: string, node: ParsedNode): Span[] {
  if (isMap(node)) return node.items.map(({ key, value }) => ({ start: key.range[0], end: endOf(text, value ?? key) }));
  if (!isSeq(node)) return [];
  const dashBefore = (at: number): number => text.slice(0, at).search(/-\s*(?:#.*\s*)?(?:&\S+\s+)?$/);
  return node.items.map((item) => ({
    start: node.flow ? item.range[0] : dashBefore(item.range[0]),
    end: endOf(text, item),
  }));
}

/** A value on one line. Text is quoted if it would otherwise read as something else between brackets. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isObject(value)) {
    return `{${Object.entries(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`).join(", ")}}`;
  }
  const plain = stringifyYaml(value).trimEnd();
  return /[\n,[\]{}]/.test(plain) ? JSON.stringify(value) : plain;
}

function addInFlow(text: string, node: ParsedNode, index: number, entry: string): string {
  const spans = spansOf(text, node);
  const [next, last] = [spans[index], spans.at(-1)];
  const at = next?.start ?? last?.end ?? node.range[0] + 1;
  return splice(text, { start: at, end: at }, next ? `${entry}, ` : last ? `, ${entry}` : entry);
}

/** New lines go straight after the entry before, so that a comment stays with the entry below it. */
function addInBlock(text: string, spans: Span[], index: number, entry: object): string {
  const [first = { start: 0, end: 0 }, second] = spans;
  const indent = " ".repeat(first.start - lineStart(text, first.start));
  const lines = stringifyYaml(entry).replace(/^(?=.)/gm, indent);
  const gap = Array.isArray(entry) && second && /\n[ \t]*\n/.test(text.slice(first.end, second.start)) ? "\n" : "";
  const before = spans[index - 1];
  const at = before ? nextLine(text, before.end) : lineStart(text, first.start);
  return splice(text, { start: at, end: at }, before ? gap + lines : lines + gap);
}

function removeEntry(text: string, spans: Span[], index: number, isFlow: boolean): string {
  const [before, own, after] = [spans[index - 1], spans[index], spans[index + 1]];
  if (!own) return text;
  const start = lineStart(text, own.start);
  const end = nextLine(text, own.end);
  const hasOwnLines = !text.slice(start, own.start).trim() && /^[ \t,]*(?:#.*)?\s*$/.test(text.slice(own.end, end));
  if (hasOwnLines) {
    const blankBefore = text.slice(0, start).endsWith("\n\n") && (end === text.length || text[end] === "\n");
    return splice(text, { start: blankBefore ? start - 1 : start, end });
  }
  if (after) return splice(text, { start: own.start, end: after.start });
  return splice(text, { start: isFlow && before ? before.end : own.start, end: own.end });
}

function applyToText(text: string, edit: YamlEdit): string {
  const document = parseDocument(text);
  const node = (edit.path.length > 1 ? document.getIn(edit.path.slice(0, -1), true) : document.contents) as ParsedNode;
  if (!isMap(node) && !isSeq(node)) return text;
  const name = edit.path.at(-1) ?? "";
  const spans = spansOf(text, node);
  const index = isMap(node) ? node.items.findIndex(({ key }) => isScalar(key) && key.value === name) : Number(name);
  if (edit.op === "remove") return removeEntry(text, spans, index, node.flow === true);
  const replaced = isSeq(node) && edit.op === "set" && spans[index];
  if (replaced) {
    const indent = " ".repeat(replaced.start - lineStart(text, replaced.start));
    return splice(
      text,
      replaced,
      node.flow ? inline(edit.value) : stringifyYaml([edit.value]).trimEnd().replaceAll("\n", `\n${indent}`),
    );
  }
  if (isSeq(node)) {
    return node.flow ? addInFlow(text, node, index, inline(edit.value)) : addInBlock(text, spans, index, [edit.value]);
  }
  const [own, pair] = [spans[index], `${name}: ${inline(edit.value)}`];
  if (own && !node.flow && Array.isArray(edit.value) && text[own.end - 1] === ":") {
    const [at, indent] = [nextLine(text, own.end), " ".repeat(own.start - lineStart(text, own.start) + 2)];
    return splice(text, { start: at, end: at }, stringifyYaml(edit.value).replace(/^(?=.)/gm, indent));
  }
  if (own) return splice(text, own, pair);
  if (node.flow) return addInFlow(text, node, spans.length, pair);
  // A short key is easier to find above a long block, such as a workflow's steps, than below it.
  const endsInMapping = spans.length > 1 && isMap(node.items.at(-1)?.value);
  return addInBlock(text, spans, spans.length - Number(endsInMapping), { [name]: edit.value });
}

function applyToData(data: unknown, edit: YamlEdit): void {
  const parent = edit.path.slice(0, -1).reduce((value, key) => Object(value)[key], data);
  const name = edit.path.at(-1) ?? "";
  if (Array.isArray(parent) && edit.op === "remove") parent.splice(Number(name), 1);
  else if (Array.isArray(parent) && edit.op === "insert") parent.splice(Number(name), 0, edit.value);
  else if (edit.op === "remove") delete Object(parent)[name];
  else Object(parent)[name] = edit.value;
}

/** A list that has lost its last item reads as a key with no value. */
function meaningOf(data: unknown): string {
  return canonicalJson(JSON.parse(JSON.stringify(data), (_, it) => Array.isArray(it) && it.length === 0 ? null : it));
}

/** Each line that `original` has too ends as it did there, and a new one as its first line does. */
function withLineEnds(edited: string, original: string): string {
  const ends = new Map<string, string[]>();
  for (const [, line = "", end = ""] of original.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)) {
    if (!ends.get(line)?.push(end)) ends.set(line, [end]);
  }
  const usual = lineEndOf(original);
  return edited.replace(/([^\n]*)\n/g, (_, line: string) => line + (ends.get(line)?.shift() || usual));
}

/**
 * The text after these edits, made in order, with its comments, layout and line endings kept. Undefined if the result
 * would not mean exactly what the edits ask for, as when a list is shared through an alias.
 */
export function editYaml(text: string, edits: YamlEdit[]): string | undefined {
  try {
    const source = text.replace(/\r\n?/g, "\n");
    const wanted = JSON.parse(JSON.stringify(parseYaml(source, "")));
    let edited = source.endsWith("\n") ? source : `${source}\n`;
    for (const edit of edits) {
      applyToData(wanted, structuredClone(edit));
      edited = applyToText(edited, edit);
    }
    const candidates = source.endsWith("\n") ? [edited] : [edited.replace(/\n$/, ""), edited];
    const exact = candidates.find((candidate) => meaningOf(parseYaml(candidate, "")) === meaningOf(wanted));
    return exact && withLineEnds(exact, text);
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
