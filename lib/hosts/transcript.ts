import { UserError } from "../system/errors.ts";
import { isObject, type JsonObject, parseJson } from "../system/json.ts";
import { type Line, LineCutter, readChunks } from "../system/lines.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";
import { type Bookmark, Conversation, type Facts, type Position, type ReadTurn } from "./conversation.ts";
import type { LineReader } from "./host.ts";
import { READERS } from "./readers.ts";
import { MAX_LINE_BYTES } from "./records.ts";

export const START: Bookmark = { offset: 0, line: 0, facts: {} };

/** Bulky bookkeeping, known by how its line starts, so that it need not be parsed. */
const BULK = /^\{(?:"\w+":(?:"[^"\\]*"|[\w.]+),)*"type":"(?:api-request|file-history|progress|compacted|world_state)/;
const BULK_BYTES = 1024;
const CLOSING_BRACE = 125;

export interface TranscriptOptions {
  from?: Bookmark;
  /** The model's last message, which the host may not have written to the file yet. */
  finalReply?: string;
  /** The `performance.now()` time at which to give up, even in the middle of a turn. */
  deadline?: number;
  /**
   * Set to get every call of this host's file: those before the first prompt, which come in a turn with no id, and those
   * of a conversation that mo launched.
   */
  everyCallOf?: HostName;
}

const decoder = new TextDecoder();

async function* unpack(path: string): AsyncGenerator<Uint8Array> {
  const [{ createZstdDecompress }, { createReadStream }] = await Promise.all([import("node:zlib"), import("node:fs")]);
  if (!createZstdDecompress) {
    throw new UserError(`Cannot read "${path}": this runtime has no zstd`, { remedy: "Unpack it with `zstd -d`." });
  }
  const [source, unpacked] = [createReadStream(path), createZstdDecompress()];
  source.on("error", (error) => unpacked.destroy(error));
  try {
    yield* source.pipe(unpacked);
  } finally {
    source.destroy();
  }
}

/** Streams the turns of one transcript of either host. Lines that cannot be read are skipped and counted. */
export class Transcript {
  readonly path: string;
  skippedLines = 0;
  /** Where to go on from, if reading was given up at the deadline. */
  abandonedAt: Bookmark | undefined;
  readonly #options: TranscriptOptions;
  readonly #conversation: Conversation;
  #reader: LineReader | undefined;
  #at: Position;

  constructor(path: string, options: TranscriptOptions = {}) {
    const { offset, line, facts } = options.from ?? START;
    this.path = path;
    this.#options = options;
    this.#at = { offset, line };
    this.#conversation = new Conversation(path, facts);
    if (options.everyCallOf) this.#conversation.joinUnderWay(options.everyCallOf, this.#at);
  }

  get facts(): Facts {
    return this.#conversation.facts;
  }

  /** The ids of the turns that were found to be rewound. */
  get undone(): ReadonlySet<string> {
    return this.#conversation.undone;
  }

  get ranByHand(): Readonly<Conversation["ranByHand"]> {
    return this.#conversation.ranByHand;
  }

  get #isForeign(): boolean {
    return this.facts.foreign === true && !this.#options.everyCallOf;
  }

  async *turns(): AsyncGenerator<ReadTurn> {
    const conversation = this.#conversation;
    const began = this.#at.offset;
    const cutter = new LineCutter(this.#at.offset, MAX_LINE_BYTES);
    for await (const chunk of this.#chunks()) {
      for (const line of cutter.cut(chunk)) {
        this.#read(line);
        if (this.#isForeign) return;
        if (conversation.leftBehind.length > 0) await this.#undoLeftBehind();
        for (let turn = conversation.takeClosed(); turn; turn = conversation.takeClosed()) yield turn;
      }
      // Every reading gets further, even if one line takes all its time. A turn is cut only if it alone was too long.
      if (this.#at.offset > began && performance.now() > (this.#options.deadline ?? Infinity)) {
        const start = conversation.latestStart;
        this.abandonedAt = start && start.offset > began ? start : { ...this.#at, facts: this.facts };
        return yield* conversation.takeOpen();
      }
    }
    for (const line of cutter.rest()) this.#read(line);
    if (this.#isForeign) return;
    if (this.#options.finalReply) conversation.respond("")?.say(this.#options.finalReply);
    yield* conversation.takeOpen();
  }

  async #undoLeftBehind(): Promise<void> {
    const { leftBehind, undone } = this.#conversation;
    for (const { path, offset } of leftBehind.splice(0)) {
      for await (const { turn } of new Transcript(path, { from: { ...START, offset } }).turns()) undone.add(turn.id);
    }
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    if (!this.path.endsWith(".zst")) return yield* readChunks(this.path, this.#at.offset);
    try {
      yield* unpack(this.path);
    } catch (error) {
      // What a damaged archive gave before the damage is still good.
      if (error instanceof UserError || (error instanceof Error && "syscall" in error)) throw error;
      this.skippedLines++;
    }
  }

  #read({ bytes, start, end }: Line): void {
    const at = this.#at;
    this.#at = { offset: end, line: at.line + 1 };
    const isWhole = bytes.length > BULK_BYTES && bytes[bytes.length - 1] === CLOSING_BRACE;
    if (isWhole && BULK.test(decoder.decode(bytes.subarray(0, 256)))) return;
    const text = decoder.decode(bytes);
    const record = parseJson(text);
    if (!isObject(record)) {
      if (text.trim() !== "" || end - start > MAX_LINE_BYTES) this.skippedLines++;
      return;
    }
    this.#reader ??= this.#chooseReader(record);
    this.#conversation.position.line = at.line + 1;
    this.#reader?.read(record, at);
  }

  #chooseReader(record: JsonObject): LineReader | undefined {
    const name = this.facts.host ?? HOST_NAMES.find((name) => READERS[name].transcripts.isOwn(record));
    if (!name) return undefined;
    this.facts.host = name;
    return READERS[name].transcripts.reader(this.#conversation);
  }
}
