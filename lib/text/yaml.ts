import {
  Composer,
  type CST,
  Document,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  type ParsedNode,
  Parser,
  visit,
} from "yaml";
import { escapeUnits } from "./printable.ts";
import { type Position, type Refuse, YamlError } from "./yaml_error.ts";
import { MAX_NESTING, plainValue } from "./yaml_value.ts";

/** The keys and list indexes that lead to a value. */
export type YamlPath = readonly (string | number)[];

export interface YamlOptions {
  /** The most words, signs and gaps to read. Memory grows with these rather than with bytes. */
  maxTokens?: number;
  /** Keeps `3.10` or `True` as text, since a number or boolean would lose the spelling. */
  keepSpelling?: boolean;
}

export interface YamlDocument {
  value: unknown;
  /** Where the value at `path` or its key is written, or else the nearest thing around it. */
  locate(path: YamlPath, part?: "key" | "value"): Position;
}

const USUAL_REMEDY = "Check the indentation, and put text that holds a colon or starts with a sign in quotes.";

const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Put text that holds backslashes in single quotes.",
  MISSING_CHAR: "Look for an unclosed quote or bracket, or a missing colon, dash or space.",
};

/** What pasting or an input method leaves at the start of a line, and is hard to see there. */
const LOOKALIKES: [RegExp, string][] = [
  [/^```/, "Remove the Markdown fence."],
  [/^[ \w-]*:?[\u00a0\u3000]/, "Replace the no-break or full-width space on this line with a plain one."],
  [/^[ \w-]+：/, 'Replace the full-width colon on this line with ": ".'],
];

function readTokens(
  text: string,
  parser: Parser,
  { refuse, maxTokens }: { refuse: Refuse; maxTokens: number },
): CST.Token[] {
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === "error") refuse(token.offset, token.message, USUAL_REMEDY);
      tokens.push(token);
    }
    if (parser.stack.length > MAX_NESTING + 2) {
      refuse(parser.offset, `it is nested more than ${MAX_NESTING} deep`, "Flatten it, or close its brackets.");
    }
    if (++count > maxTokens) refuse(parser.offset, `it has more than ${maxTokens} YAML tokens`, "Split it up.");
  }
  return [...tokens, ...parser.end()];
}

function compose(tokens: CST.Token[], refuse: Refuse): ParsedNode | null {
  const composer = new Composer({ uniqueKeys: false, resolveKnownTags: false, schema: "core" });
  let first: Parameters<Refuse> | undefined;
  // Left alone it keeps an Error for each fault, which a file of rubbish turns into hundreds of megabytes.
  composer["onError"] = (at: number | number[] | { offset: number }, code: string, text: string, warning?: boolean) => {
    const offset = typeof at === "number" ? at : Array.isArray(at) ? at[0] ?? 0 : at.offset;
    if (!warning) refuse(...(first ??= [offset, text, REMEDIES[code] ?? USUAL_REMEDY]));
  };
  let root: ParsedNode | null = null;
  for (const { contents, errors: [error], range } of composer.compose(tokens)) {
    if (error) refuse(error.pos[0], error.message, USUAL_REMEDY);
    if (isScalar(contents) && contents.value === null) continue;
    if (root) refuse(range[0], "it holds more than one document", "Remove the --- line, or use a file for each.");
    root = contents;
  }
  return root;
}

function offsetOf(root: ParsedNode | null, path: YamlPath, part: "key" | "value"): number {
  let node: ParsedNode | null | undefined = root;
  let offset = root?.range[0] ?? 0;
  for (const [depth, name] of path.entries()) {
    let key: ParsedNode | undefined;
    if (isMap(node)) {
      const pair: Pair<ParsedNode, ParsedNode | null> | undefined = node.items.find((item) =>
        isScalar(item.key) && item.key.source === name
      );
      [key, node] = [pair?.key, pair?.value];
    } else node = isSeq(node) ? node.items[Number(name)] : undefined;
    const atValue = part === "value" && depth === path.length - 1 && isScalar(node) && node.source !== "";
    offset = (atValue ? node : key ?? node)?.range[0] ?? offset;
  }
  return offset;
}

/**
 * Reads one YAML 1.2 document, with merge keys, and remembers where its parts are.
 * @throws {YamlError} at the first fault of syntax, or past a limit on nesting, aliases or tokens.
 */
export function readYaml(text: string, fileName: string, options: YamlOptions = {}): YamlDocument {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const positionAt = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { line, column: col };
  };
  const refuse: Refuse = (offset, reason, remedy) => {
    throw new YamlError(fileName, positionAt(offset), { reason, remedy: remedyAt(offset) ?? remedy });
  };
  const source = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const remedyAt = (offset: number): string | undefined =>
    LOOKALIKES.find(([sign]) => sign.test(source.slice(source.lastIndexOf("\n", offset) + 1, offset + 200)))?.[1];
  const tokens = readTokens(source, new Parser(lines.addNewLine), { refuse, maxTokens: options.maxTokens ?? Infinity });
  const root = compose(tokens, refuse);
  return {
    value: plainValue(root, refuse, options.keepSpelling ?? false),
    locate: (path, part = "value") => positionAt(offsetOf(root, path, part)),
  };
}

/** The data in a YAML text; null if it is empty. @throws {YamlError} with the line and column. */
export function parseYaml(text: string, fileName: string): unknown {
  return readYaml(text, fileName).value;
}

/** Characters that YAML 1.1 reads as line breaks or forbids, and that the package would write as they are. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Block YAML that 1.1 and 1.2 readers agree on. Keys keep their order, and no line is folded. */
export function stringifyYaml(value: unknown): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      if (node.value.search(UNSAFE) >= 0 || /^(?:=|<<)$|^\s|^[^\n]*\t[^\n]*$/.test(node.value)) {
        node.type = "QUOTE_DOUBLE";
      }
    },
  });
  return escapeUnits(document.toString({ lineWidth: 0, blockQuote: "literal", doubleQuotedAsJSON: true }), UNSAFE);
}
