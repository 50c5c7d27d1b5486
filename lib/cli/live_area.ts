import { surroundings } from "../system/surroundings.ts";
import { clipToWidth } from "../text/columns.ts";
import { printable } from "../text/printable.ts";
import { canRedraw, screenSize, type Size, warn, write } from "./output.ts";

const FRAME_MS = 200;

const ERASE_LINE = "\r\x1b[2K";
const ERASE_BELOW = "\x1b[J";
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";
const up = (lines: number): string => `\x1b[${lines}A`;

/**
 * Lines at the end of stderr that are redrawn in place. Where that cannot be done, only what is said is printed.
 *
 * The cursor rests on an empty line above them. A terminal that is made narrower rewraps them in a way that cannot be
 * known, so counting lines back from below, as log-update does, would leave some behind.
 */
export class LiveArea {
  readonly isLive: boolean = canRedraw(surroundings.stderr);
  readonly #render: (room: Size) => string[];
  #timer: ReturnType<typeof setInterval> | undefined;
  #frame = "";

  /** `render` is told how much room there is. What does not fit is cut off. */
  constructor(render: (room: Size) => string[]) {
    this.#render = render;
    this.#start();
  }

  #start(): void {
    if (this.isLive) this.#timer = setInterval(() => this.#draw(), FRAME_MS);
  }

  #show(lines: string[]): void {
    // From the top left corner, tmux would copy what is erased to its history. So that is done from the next line.
    const frame = `${ERASE_LINE}\n${ERASE_BELOW}${WRAP_OFF}${lines.join("\n")}${WRAP_ON}\r${up(lines.length || 1)}`;
    if (lines.length > 0 ? frame !== this.#frame : this.#frame) write(surroundings.stderr, frame);
    this.#frame = lines.length > 0 ? frame : "";
  }

  #draw(): void {
    // A terminal that has been closed has no size.
    if (!surroundings.stderr.isTerminal()) return;
    const screen = screenSize();
    const room = { columns: Math.max(1, screen.columns - 1), rows: screen.rows - 1 };
    this.#show(this.#render(room).slice(0, room.rows).map((line) => clipToWidth(printable(line), room.columns)));
  }

  /** Prints a text that stays, above the area. */
  say(text: string): void {
    this.#show([]);
    warn(text);
  }

  /** Leaves the screen to something else for a while, such as a question. */
  async hiddenFor<T>(work: () => Promise<T>): Promise<T> {
    this.close();
    try {
      return await work();
    } finally {
      this.#start();
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#show([]);
  }
}
