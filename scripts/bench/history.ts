// Made-up Claude Code history in the proportions of real history: a median of five calls a turn, with tool results and
// bookkeeping taking most of the bytes. A third of the turns are routines, and the rest have wording of their own.

const SYLLABLES = "ba co di fu ga ho ki lu me no pa qui ro su ta ve wo xi yo zu".split(" ");
const VERBS = "add fix update rename explain remove move test review document handle support".split(" ");
const COMMANDS = [
  "git status",
  "git diff --stat",
  "npm test 2>&1 | tail -20",
  "npm run lint",
  "rg -n NAME src",
  "ls src/NAME",
];

type Routine = [prompt: string, commands: string[]];

const ROUTINES: Routine[] = [
  ["commit and push", ["git status", 'git add -A && git commit -m "Change NAME"', "git push"]],
  ["open a pull request for NAME", ["git push -u origin NAME", 'gh pr create --title "NAME" --body "NAME"']],
  ["CI is failing on NAME, find out why", ["gh run list", "gh run view 12345 --log-failed", "npm test"]],
  ["把 NAME 的文档更新一下", ["cat docs/NAME.md", "sed -i s/a/b/ docs/NAME.md", "npm run build"]],
];
const OUTPUT = '  const total = items.reduce((sum, item) => sum + item["price"], 0); // 合计\n'.repeat(2000);

function wordAt(n: number): string {
  return [n % 20, Math.floor(n / 20) % 20, Math.floor(n / 400)].map((digit) => SYLLABLES[digit]).join("");
}

/** A routine with a subject, commands and a rule of its own. */
function ownRoutine(n: number): Routine {
  const [subject, part] = [`${wordAt(n * 37)}nt`, `${wordAt(n * 41)}ld`];
  return [
    `${VERBS[n % VERBS.length]} the ${subject} ${part} for NAME. Keep the ${part} entries sorted.`,
    [`make ${subject}`, `npm run ${part}`, "npm test", 'git commit -m "Change NAME"'],
  ];
}

export class History {
  #seed: number;
  #serial = 0;
  readonly #cwd: string;

  readonly #routines: Routine[];

  /** With `routines`, it makes up that many in place of the four everyday ones. */
  constructor(seed: number, cwd: string, routines = 0) {
    this.#seed = seed;
    this.#cwd = cwd;
    this.#serial = seed * 1e7;
    this.#routines = routines > 0 ? Array.from({ length: routines }, (_, n) => ownRoutine(n)) : ROUTINES;
  }

  #random(): number {
    return (this.#seed = this.#seed * 48271 % 2147483647) / 2147483647;
  }

  #pick<T>(items: T[]): T {
    return items[Math.floor(this.#random() * items.length)] as T;
  }

  /** One of 8,000 words, the first ones far more often. */
  word(): string {
    return wordAt(Math.floor(8000 ** this.#random()));
  }

  phrase(length: number): string {
    return [this.#pick(VERBS), "the", ...Array.from({ length }, () => this.word())].join(" ");
  }

  #line(record: object): string {
    const timestamp = new Date(1.75e12 + ++this.#serial * 1000).toISOString();
    return `${
      JSON.stringify({ isSidechain: false, ...record, uuid: `u${this.#serial}`, timestamp, cwd: this.#cwd })
    }\n`;
  }

  #assistant(block: object): string {
    const message = {
      id: `m${this.#serial}`,
      role: "assistant",
      content: [block],
      usage: { input_tokens: 900, output_tokens: 90 },
    };
    return this.#line({ message, type: "assistant" });
  }

  #call(name: string, input: object, bulk: number): string {
    const id = `t${this.#serial}`;
    const content = OUTPUT.slice(0, bulk * (200 + 16_000 * this.#random() ** 3));
    return this.#assistant({ type: "tool_use", id, name, input }) +
      this.#line({
        type: "user",
        message: { role: "user", content: [{ tool_use_id: id, type: "tool_result", content }] },
        toolUseResult: { stdout: content },
      });
  }

  #step(bulk: number): string {
    const kind = this.#random();
    if (kind < 0.4) return this.#call("Bash", { command: this.#pick(COMMANDS).replace("NAME", this.word()) }, bulk);
    return this.#call(kind < 0.7 ? "Read" : "Edit", { file_path: `${this.#cwd}/src/${this.word()}.ts` }, bulk);
  }

  /** One turn's lines: about 100 KB of them, or with a `bulk` of 0 only what is recorded. */
  turn(bulk = 1): string {
    const named = (text: string): string => text.replaceAll("NAME", this.word());
    const [prompt, commands] = this.#random() < 1 / 3
      ? this.#pick(this.#routines)
      : [this.phrase(4 + Math.floor(this.#random() * 12)), undefined];
    const lines = [
      this.#line({ type: "user", message: { role: "user", content: named(prompt) } }),
      this.#line({ type: "api-request-blob", message: OUTPUT.slice(0, bulk * 20_000) }),
      ...commands?.map((command) => this.#call("Bash", { command: named(command) }, bulk)) ??
        Array.from({ length: Math.ceil(2 * 16 ** this.#random()) }, () => this.#step(bulk)),
      this.#assistant({ type: "text", text: this.phrase(40) }),
    ];
    return lines.join("");
  }

  /** Writes a transcript that ends at the first turn past either limit. */
  write(path: string, { bytes = Infinity, turns = Infinity, bulk = 1 }): void {
    using file = Deno.openSync(path, { write: true, create: true, truncate: true });
    for (let [size, count] = [0, 0]; size < bytes && count < turns; count++) {
      const text = new TextEncoder().encode(this.turn(bulk));
      for (let done = 0; done < text.length;) done += file.writeSync(text.subarray(done));
      size += text.length;
    }
    // Otherwise whatever is timed next would wait for this to reach the disk.
    file.syncDataSync();
  }
}
