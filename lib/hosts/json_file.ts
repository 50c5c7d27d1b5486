import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { UserError } from "../system/errors.ts";
import { lineEndOf } from "../text/exact_text.ts";

export type JsonPath = (string | number)[];

/** The white space inside each container that was there but empty, by path. With it, removing undoes adding. */
export type Vacancies = Record<string, string>;

/** The key under which a file with nothing but white space is remembered. */
const BLANK = "blank";

const keyOf = (path: JsonPath): string => `/${path.join("/")}`;
const endOf = (node: Node): number => node.offset + node.length;

/** A settings file that is edited as text, so that every byte outside the edit stays as it is. */
export class JsonFile {
  readonly vacancies: Vacancies;
  readonly #name: string;
  #text = "";
  #root: Node | undefined;

  /** @throws {UserError} with line and column, unless the text is blank or a strict JSON object. */
  constructor(name: string, text: string, vacancies: Vacancies = {}) {
    this.#name = name;
    this.vacancies = { ...vacancies };
    this.#load(text);
  }

  get text(): string {
    return this.#text;
  }

  /** The value at a path, or undefined if there is none. */
  get(path: JsonPath): unknown {
    const node = this.#find(path);
    return node && JSON.parse(this.#text.slice(node.offset, endOf(node)));
  }

  /** Adds to the end of the list at `path`, making the list and the objects above it where they are missing. */
  append(path: string[], value: unknown): void {
    if (!this.#root) {
      this.vacancies[BLANK] = this.#text;
      this.#load(`{}${lineEndOf(this.#text)}`);
    }
    for (let depth = 0; depth <= path.length; depth++) {
      const [here, key] = [path.slice(0, depth), path[depth]];
      const node = this.#find(here);
      if (node?.type !== (key === undefined ? "array" : "object")) {
        throw this.refusal(here, `"${here.join(".")}" should be ${key === undefined ? "a list" : "an object"}`);
      }
      if (key === undefined) return this.#add(here, node, value);
      if (this.#find([...here, key])) continue;
      for (let below = depth + 1; below <= path.length; below++) delete this.vacancies[keyOf(path.slice(0, below))];
      const nested = path.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [value]);
      return this.#add(here, node, nested, key);
    }
  }

  replace(path: JsonPath, value: unknown): void {
    const node = this.#find(path);
    if (!node) return;
    const indent = /[\r\n]/.test(this.#text.slice(node.offset, endOf(node))) ? this.#indentAt(node.offset) : undefined;
    this.#splice(node.offset, endOf(node), this.#format(value, indent));
  }

  /** Removes a value, and with it every container that it alone filled and that had not been there before. */
  remove(path: JsonPath): void {
    const [node, above] = [this.#find(path), path.slice(0, -1)];
    const item = node?.parent?.type === "property" ? node.parent : node;
    const container = item?.parent;
    if (!item || !container?.children) return;
    const at = container.children.indexOf(item);
    const [previous, next] = [container.children[at - 1], container.children[at + 1]];
    if (previous) return this.#splice(endOf(previous), endOf(item), "");
    if (next) return this.#splice(item.offset, next.offset, "");
    const [inside, blank] = [this.vacancies[keyOf(above)], this.vacancies[BLANK]];
    if (above.length === 0 && blank !== undefined) return this.#load(blank);
    if (above.length > 0 && inside === undefined) return this.remove(above);
    this.#splice(container.offset + 1, endOf(container) - 1, inside ?? "");
  }

  /** An error that points at the value at `path`. */
  refusal(path: JsonPath, reason: string): UserError {
    return this.#refusalAt(this.#find(path)?.offset ?? 0, reason);
  }

  #refusalAt(offset: number, reason: string): UserError {
    const lines = this.#text.slice(0, offset).split(/\r\n|\r|\n/);
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    return new UserError(`Cannot use "${this.#name}", ${place}: ${reason}`, {
      remedy: "Correct it and try again. Nothing was changed.",
    });
  }

  #load(text: string): void {
    this.#text = text;
    const errors: ParseError[] = [];
    try {
      this.#root = parseTree(text, errors, { disallowComments: true, allowEmptyContent: true });
    } catch (error) {
      throw error instanceof RangeError ? this.#refusalAt(0, "it is nested too deeply") : error;
    }
    if (errors[0]) throw this.#syntaxError(errors[0]);
    if (this.#root && this.#root.type !== "object") throw this.#refusalAt(this.#root.offset, "it is not a JSON object");
  }

  #syntaxError({ error, offset }: ParseError): UserError {
    const before = this.#text.slice(0, offset).trimEnd();
    if (before.endsWith(",") && /[\]}]/.test(this.#text.charAt(offset))) {
      return this.#refusalAt(before.length - 1, "JSON allows no comma after the last item");
    }
    const name = printParseErrorCode(error);
    if (name === "InvalidCommentToken") return this.#refusalAt(offset, "JSON allows no comments");
    if (this.#text.includes("\0")) return this.#refusalAt(offset, "the text is not UTF-8");
    return this.#refusalAt(offset, `it is not JSON (${name.replace(/\B[A-Z]/g, " $&").toLowerCase()})`);
  }

  #find(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (node?.type !== (typeof step === "number" ? "array" : "object")) return undefined;
      if (typeof step === "number") return node.children?.[step];
      // Of two equal keys, a host reads the last.
      return node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
    }, this.#root);
  }

  #splice(from: number, to: number, text: string): void {
    this.#load(this.#text.slice(0, from) + text + this.#text.slice(to));
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(0, offset).split(/[\r\n]/).at(-1) ?? "")?.[0] ?? "";
  }

  get #step(): string {
    return /[\r\n]([ \t]+)"/.exec(this.#text)?.[1] ?? "  ";
  }

  /** On lines of its own below `indent`, or without that on one line. */
  #format(value: unknown, indent: string | undefined): string {
    if (indent === undefined) return JSON.stringify(value);
    return JSON.stringify(value, null, this.#step).replaceAll("\n", lineEndOf(this.#text) + indent);
  }

  #add(path: JsonPath, container: Node, value: unknown, key?: string): void {
    const item = (indent?: string): string =>
      (key === undefined ? "" : `${JSON.stringify(key)}:${indent === undefined ? "" : " "}`) +
      this.#format(value, indent);
    const [last, lineEnd] = [container.children?.at(-1), lineEndOf(this.#text)];
    if (last) {
      const gap = this.#text.slice(this.#text.slice(0, last.offset).trimEnd().length, last.offset);
      const indent = /[\r\n]/.test(gap) ? this.#indentAt(last.offset) : undefined;
      return this.#splice(endOf(last), endOf(last), `,${indent === undefined ? gap : lineEnd + indent}${item(indent)}`);
    }
    const [from, to] = [container.offset + 1, endOf(container) - 1];
    this.vacancies[keyOf(path)] = this.#text.slice(from, to);
    if (path.length > 0 && !/[\r\n]/.test(this.#text.trim())) return this.#splice(from, to, item());
    const outer = this.#indentAt(container.offset);
    this.#splice(from, to, lineEnd + outer + this.#step + item(outer + this.#step) + lineEnd + outer);
  }
}
