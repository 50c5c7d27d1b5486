/** Collects text up to a limit. Past it the middle is dropped, since both the start and the end tend to matter. */
export class Capture {
  #half: number;
  #head = "";
  #tail = "";
  #length = 0;

  constructor(limit: number) {
    this.#half = Math.ceil(limit / 2);
  }

  add(text: string): void {
    this.#length += text.length;
    const room = this.#half - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room);
    if (this.#tail.length > this.#half * 2) this.#tail = this.#tail.slice(-this.#half);
  }

  get truncated(): boolean {
    return this.#length > this.#half * 2;
  }

  get text(): string {
    if (!this.truncated) return this.#head + this.#tail;
    const head = this.#head.replace(/[\ud800-\udbff]$/, "");
    const tail = this.#tail.slice(-this.#half).replace(/^[\udc00-\udfff]/, "");
    return `${head}\n[${this.#length - head.length - tail.length} characters left out]\n${tail}`;
  }
}

const LONGEST_LINE = 64 * 1024 * 1024;

/** Cuts text that arrives in pieces into lines, at LF or CRLF only. An endless line is passed on in parts. */
export class LineSplitter {
  #pending = "";
  #onLine: (line: string) => void;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  add(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.#pending + lines[0];
    this.#pending = lines.pop() ?? "";
    for (const line of lines) this.#onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
    if (this.#pending.length > LONGEST_LINE) this.end();
  }

  /** Passes on a last line that had no line break. */
  end(): void {
    const rest = this.#pending;
    this.#pending = "";
    if (rest) this.#onLine(rest);
  }
}
