/** One line of a file, without its line feed. The bytes are valid only until the next line is read. */
export interface Line {
  /** Empty for a line over the limit. */
  bytes: Uint8Array;
  /** Where it starts in the file, and where the next one does. */
  start: number;
  end: number;
  /** False for a last line that has no line feed, and so may still be growing. */
  complete: boolean;
}

const LINE_FEED = 10;
const CHUNK_BYTES = 256 * 1024;

/** Cuts chunks into lines at LF alone, since other Unicode line ends are legal inside JSON strings. */
export class LineCutter {
  readonly #limit: number;
  #start: number;
  #parts: Uint8Array[] = [];
  #length = 0;

  constructor(offset: number, maxLineBytes: number) {
    this.#start = offset;
    this.#limit = maxLineBytes;
  }

  /** The lines that end in this chunk. The chunk's memory may be reused afterwards. */
  *cut(chunk: Uint8Array): Generator<Line> {
    let from = 0;
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, from = at + 1)) {
      yield this.#take(chunk.subarray(from, at), true);
    }
    this.#length += chunk.length - from;
    if (this.#length > this.#limit) this.#parts = [];
    else if (from < chunk.length) this.#parts.push(new Uint8Array(chunk.subarray(from)));
  }

  /** What is left after the last line feed. */
  *rest(): Generator<Line> {
    if (this.#length > 0) yield this.#take(new Uint8Array(), false);
  }

  #take(last: Uint8Array, complete: boolean): Line {
    const length = this.#length + last.length;
    let bytes = length > this.#limit ? new Uint8Array() : last;
    if (length <= this.#limit && this.#parts.length > 0) {
      bytes = new Uint8Array(length);
      let at = 0;
      for (const part of [...this.#parts, last]) {
        bytes.set(part, at);
        at += part.length;
      }
    }
    const start = this.#start;
    this.#start += length + (complete ? 1 : 0);
    if (this.#length > 0) [this.#parts, this.#length] = [[], 0];
    return { bytes, start, end: this.#start, complete };
  }
}

/** A file from `offset` on. Each chunk is valid only until the next is read. */
export function* readChunks(path: string, offset = 0, size = CHUNK_BYTES): Generator<Uint8Array> {
  const file = Deno.openSync(path);
  try {
    if (offset > 0) file.seekSync(offset, Deno.SeekMode.Start);
    const buffer = new Uint8Array(size);
    for (let count = file.readSync(buffer); count; count = file.readSync(buffer)) yield buffer.subarray(0, count);
  } finally {
    file.close();
  }
}

/** The lines of a file from `offset` on, in constant memory. */
export function* readLines(path: string, offset: number, maxLineBytes: number): Generator<Line> {
  const cutter = new LineCutter(offset, maxLineBytes);
  for (const chunk of readChunks(path, offset)) yield* cutter.cut(chunk);
  yield* cutter.rest();
}

/** Up to `size` bytes of a file from `offset`, as text. */
export function readTextAt(path: string, offset: number, size: number): string {
  for (const chunk of readChunks(path, offset, size)) return new TextDecoder().decode(chunk);
  return "";
}
