// What a scripted model is sent and what it answers, in the same terms for both hosts.

/** Paths are absolute or taken from the project. `tool` names one of the host's own tools, with its own input. */
export type ToolCall =
  | { shell: string }
  | { read: string }
  | { write: string; content: string }
  | { tool: string; input: unknown; namespace?: string };

export interface Reply {
  text?: string;
  /** Several calls in one reply run in parallel. */
  calls?: ToolCall[];
  /** An HTTP error in place of an answer. `type` is the API's name for it, where the status does not settle that. */
  error?: { status: number; message?: string; type?: string; headers?: Record<string, string> };
  /** The model that the server says answered, if not the one asked for. */
  model?: string;
  /** Never answer. The request ends when the client or the server does. */
  hang?: boolean;
}

export type Responder = (request: ModelRequest) => string | Reply | undefined | Promise<string | Reply | undefined>;

export type Step = string | Reply | Responder;

/**
 * A function of the request, or a table from a piece of a prompt to what follows it: a list gives one step for each
 * request of the turn, and a single step answers them all. Whatever is not scripted is answered with "OK.".
 */
export type Script = Responder | Record<string, Step | Step[]>;

/** `context` is what the client adds by itself: its instructions, reminders and the output of hooks. */
export interface Message {
  role: "context" | "user" | "assistant" | "call" | "result";
  text: string;
}

const fromModel = ({ role }: Message) => role === "assistant" || role === "call";

/** One request to the model. */
export class ModelRequest {
  constructor(
    readonly model: string,
    readonly messages: Message[],
    /** The names of the tools on offer. */
    readonly tools: string[],
    /** The request as the client sent it. */
    readonly body,
  ) {}

  /** All the text that the model was sent, apart from the tools' descriptions. */
  get text() {
    return this.messages.map(({ text }) => text).join("\n");
  }

  /** The newest prompt. */
  get prompt() {
    return this.messages.findLast(({ role }) => role === "user")?.text ?? "";
  }

  /** How many replies the model has given since that prompt. */
  get step() {
    const turn = this.messages.slice(this.messages.findLastIndex(({ role }) => role === "user") + 1);
    return turn.filter((message, i) => fromModel(message) && !(i > 0 && fromModel(turn[i - 1]))).length;
  }

  /** What the calls of the model's last reply gave back, one to a line; empty if it made none. */
  get lastToolResult() {
    const latest = this.messages.slice(this.messages.findLastIndex(fromModel) + 1);
    return latest.filter(({ role }) => role === "result").map(({ text }) => text).join("\n");
  }
}

export const shell = (command: string): Reply => ({ calls: [{ shell: command }] });

export const read = (path: string): Reply => ({ calls: [{ read: path }] });

/** Claude Code overwrites only a file that the model has read. */
export const write = (path: string, content: string): Reply => ({ calls: [{ write: path, content }] });

export const parallel = (...replies: Reply[]): Reply => ({ calls: replies.flatMap(({ calls = [] }) => calls) });

export const httpError = (status: number, details = {}): Reply => ({ error: { status, ...details } });

function stepFor(script: Script, request: ModelRequest) {
  if (typeof script === "function") return script;
  const steps = Object.entries(script).find(([piece]) => request.prompt.includes(piece))?.[1];
  return Array.isArray(steps) ? steps[request.step] : steps;
}

export async function replyTo(script: Script, request: ModelRequest): Promise<Reply> {
  const step = stepFor(script, request);
  const reply = (typeof step === "function" ? await step(request) : step) ?? "OK.";
  return typeof reply === "string" ? { text: reply } : reply;
}
