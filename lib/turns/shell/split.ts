// Splits a command line into pipelines and words. It only has to tell what was run, so it is forgiving:
// any text gives some result, in one pass.

export type Dialect = "sh" | "powershell";

export interface ShellWord {
  /** Without quotes and escapes. */
  value: string;
  /** As it was typed. */
  raw: string;
}

/** One program with its arguments. */
export interface Stage {
  words: ShellWord[];
  /** The file that its output is redirected to. */
  output?: string;
  /** Set if its input is redirected. */
  fed?: true;
  /** The here-document or here-string that it is fed. */
  input?: string;
  /** The scripts in its `$(…)` and backquotes, which run before it. */
  substitutions?: string[];
  /** Set after PowerShell's `&`, which makes a command of a quoted word or a variable. */
  called?: true;
  /** Set inside round brackets, to a number that is the same throughout one pair. */
  subshell?: number;
  /** On the last stage of a pipeline: the `;`, `&`, `&&`, `||` or `|` after it or its brackets. A new line is `;`. */
  operator?: string;
}

export type Pipeline = Stage[];

/** Commands are read up to this length, not counting here-documents. What follows is nearly always a file's content. */
const MAX_LENGTH = 20_000;
const PLAIN = /[^\s'"`\\$;&|<>(){}@]+/y;
const WORD_END = /[\s;&|<>()]/;
const REDIRECT = /(\d|&|\*)?(<<<|<<-?|>>|>\|?|<)(&[\d-])?[ \t]*/y;
const NO_FILE = /^(?:\/dev\/|\$null$|nul$)/i;

class Splitter {
  readonly #text: string;
  readonly #isPowerShell: boolean;
  readonly #escape: string;
  readonly #pipelines: Pipeline[] = [];
  #pipeline: Pipeline = [];
  #stage: Stage = { words: [] };
  readonly #hereDocuments: [delimiter: string, stage: Stage][] = [];
  readonly #brackets: number[] = [];
  #at = 0;
  #limit = MAX_LENGTH;

  constructor(text: string, dialect: Dialect) {
    this.#text = text;
    this.#isPowerShell = dialect === "powershell";
    this.#escape = this.#isPowerShell ? "`" : "\\";
  }

  split(): Pipeline[] {
    while (this.#at < Math.min(this.#text.length, this.#limit)) this.#step();
    this.#endPipeline();
    return this.#pipelines;
  }

  #step(): void {
    const character = this.#text.charAt(this.#at);
    const next = this.#text.charAt(this.#at + 1);
    if (character === this.#escape && (next === "\n" || next === "\r")) {
      this.#at = this.#endOfLine() + 1;
    } else if (character === "\n") {
      this.#at++;
      this.#readHereDocuments();
      if (this.#stage.words.length > 0) this.#endPipeline(";");
      else this.#follow(this.#pipelines.at(-1)?.at(-1)?.operator ?? ";");
    } else if (character.trim() === "") {
      this.#at++;
    } else if (character === "#") {
      this.#at = this.#endOfLine();
    } else if (this.#redirect()) {
      return;
    } else if (character === "|" && next !== "|") {
      this.#at += next === "&" ? 2 : 1;
      this.#endStage();
      if (this.#pipeline.length === 0) this.#follow("|");
    } else if (character === "&" && next !== "&" && this.#isPowerShell && this.#stage.words.length === 0) {
      this.#at++;
      this.#stage.called = true;
    } else if (character === "(" && next === "(" && !this.#isPowerShell) {
      // Arithmetic.
      this.#skipSubstitution();
    } else if (character === ")" && this.#brackets.length === 0) {
      // The end of a pattern in a `case`.
      this.#at++;
      this.#pipeline = [];
      this.#stage = { words: [] };
    } else if (";&|()".includes(character) || this.#isBlockBrace(character, next)) {
      const operator = character === next && ";&|}".includes(character) ? character + next : character;
      this.#at += operator.length;
      this.#endPipeline(";&|".includes(character) ? operator : undefined);
      if (character === "(") this.#brackets.push(this.#at);
      else if (character === ")") this.#brackets.pop();
    } else {
      this.#stage.words.push(this.#word());
    }
  }

  #isBlockBrace(character: string, next: string): boolean {
    return character === "}" || (character === "{" && (this.#isPowerShell || next.trim() === ""));
  }

  #endOfLine(): number {
    const end = this.#text.indexOf("\n", this.#at);
    return end < 0 ? this.#text.length : end;
  }

  #readHereDocuments(): void {
    for (const [delimiter, stage] of this.#hereDocuments.splice(0)) {
      const start = this.#at;
      let end = start;
      for (let line = ""; line !== delimiter && this.#at < this.#text.length;) {
        const lineEnd = this.#endOfLine();
        line = this.#text.slice(this.#at, lineEnd).trim();
        if (line !== delimiter) end = lineEnd;
        this.#at = lineEnd + 1;
      }
      stage.input = this.#text.slice(start, end);
      this.#limit += end - start;
    }
  }

  #redirect(): boolean {
    REDIRECT.lastIndex = this.#at;
    const [whole, stream, operator = "", duplicate] = REDIRECT.exec(this.#text) ?? [];
    if (!whole) return false;
    this.#at += whole.length;
    if (duplicate) return true;
    const { value } = this.#word();
    if (operator.startsWith("<")) this.#stage.fed = true;
    if (operator === "<<" || operator === "<<-") this.#hereDocuments.push([value, this.#stage]);
    else if (operator === "<<<") this.#stage.input = value;
    else if (operator.startsWith(">") && stream !== "2" && value && !NO_FILE.test(value)) this.#stage.output = value;
    return true;
  }

  #word(): ShellWord {
    const start = this.#at;
    let value = "";
    let end = this.#isPowerShell ? /[\s;&|<>()}]/ : WORD_END;
    while (this.#at < this.#text.length && !end.test(this.#text.charAt(this.#at))) {
      const piece = this.#piece();
      // A closing brace is part of the word that opened it, as in `stash@{0}`.
      if (piece === "{") end = WORD_END;
      value += piece;
    }
    return { value, raw: this.#text.slice(start, this.#at) };
  }

  #piece(): string {
    const start = this.#at;
    PLAIN.lastIndex = start;
    const plain = PLAIN.exec(this.#text)?.[0];
    if (plain) {
      this.#at += plain.length;
      // The items of an array are no commands.
      if (plain.endsWith("=") && this.#text.charAt(this.#at) === "(") this.#skipSubstitution();
      return this.#text.slice(start, this.#at);
    }
    const character = this.#text.charAt(this.#at++);
    const next = this.#text.charAt(this.#at);
    if (character === this.#escape) return this.#text.charAt(this.#at++);
    if (character === "'") return this.#upTo(character);
    if (character === "`") return this.#backquoted();
    if (character === '"') return this.#doubleQuoted();
    if (character === "@" && this.#isPowerShell && /['"]/.test(next)) return this.#upTo(`\n${next}@`).slice(1);
    if (character === "$" && next === "'" && !this.#isPowerShell) return this.#escapedString();
    if ((character === "$" || character === "@") && next === "(") this.#readSubstitution();
    return this.#text.slice(start, this.#at);
  }

  #backquoted(): string {
    const script = this.#upTo("`");
    (this.#stage.substitutions ??= []).push(script);
    return `\`${script}\``;
  }

  #readSubstitution(): void {
    const start = this.#at + 1;
    this.#skipSubstitution();
    if (this.#text[start] !== "(") (this.#stage.substitutions ??= []).push(this.#text.slice(start, this.#at - 1));
  }

  /** The rest of `$'…'`, in which a backslash escapes a quote. */
  #escapedString(): string {
    const start = ++this.#at;
    while (this.#at < this.#text.length && this.#text[this.#at] !== "'") {
      this.#at += this.#text[this.#at] === "\\" ? 2 : 1;
    }
    return this.#text.slice(start, this.#at++);
  }

  #upTo(closer: string): string {
    const start = this.#at;
    const end = this.#text.indexOf(closer, start);
    this.#at = end < 0 ? this.#text.length : end + closer.length;
    return this.#text.slice(start, end < 0 ? undefined : end);
  }

  #doubleQuoted(): string {
    let value = "";
    while (this.#at < this.#text.length) {
      const start = this.#at++;
      const character = this.#text.charAt(start);
      const next = this.#text.charAt(this.#at);
      if (character === '"') break;
      if (character === this.#escape && /["$`\\]/.test(next)) {
        value += this.#text.charAt(this.#at++);
        continue;
      }
      if (character === "$" && next === "(") this.#readSubstitution();
      else if (character === "`" && !this.#isPowerShell) this.#backquoted();
      value += this.#text.slice(start, this.#at);
    }
    return value;
  }

  /** From the opening bracket past its partner. A commit message in a here-document may hold any brackets. */
  #skipSubstitution(): void {
    const [opening, delimiter] = /^\(\s*cat\s*<<-?\s*['"\\]?(\w+)/.exec(this.#text.slice(this.#at, this.#at + 60)) ??
      [];
    let depth = 0;
    if (opening) {
      this.#upTo(`\n${delimiter}`);
      depth = 1;
    }
    while (this.#at < this.#text.length) {
      const character = this.#text.charAt(this.#at++);
      if (character === "(") depth++;
      else if (character === ")" && --depth === 0) return;
    }
  }

  #endStage(): void {
    const subshell = this.#brackets.at(-1);
    if (subshell) this.#stage.subshell = subshell;
    if (this.#stage.words.length > 0 || this.#stage.output) this.#pipeline.push(this.#stage);
    this.#stage = { words: [] };
  }

  #endPipeline(operator?: string): void {
    this.#endStage();
    if (this.#pipeline.length > 0) this.#pipelines.push(this.#pipeline);
    this.#pipeline = [];
    if (operator) this.#follow(operator);
  }

  #follow(operator: string): void {
    const stage = this.#pipelines.at(-1)?.at(-1);
    if (stage) stage.operator = operator;
  }
}

/** The pipelines of a shell or PowerShell command line, in order. */
export function splitCommand(text: string, dialect: Dialect): Pipeline[] {
  return new Splitter(text, dialect).split();
}
