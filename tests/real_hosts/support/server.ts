// The scripted model's server, on loopback and inside the test's own process.
import { type ModelRequest, type Reply, replyTo, type Script } from "./script.ts";

/** One host's wire format. */
export interface Api {
  /** The path at which the model is asked. */
  path: string;
  parse(body): ModelRequest;
  /** `project` is the folder from which the reply's relative paths are taken. */
  respond(reply: Reply, request: ModelRequest, project: string): Response;
}

export const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;

export function eventStream(events: { type: string }[], headers = {}) {
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(text, { headers: { "content-type": "text/event-stream", ...headers } });
}

export class ModelServer {
  /** Every request to the model, oldest first. */
  readonly requests: ModelRequest[] = [];
  readonly url: string;
  #server: Deno.HttpServer;
  #closing = Promise.withResolvers<void>();
  #faults: unknown[] = [];

  /** `script` may be replaced between prompts. */
  constructor(api: Api, public script: Script, project: string) {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (incoming) => {
      const body = await incoming.json().catch(() => undefined);
      if (new URL(incoming.url).pathname !== api.path || !body) return new Response("{}", { status: 404 });
      const request = api.parse(body);
      this.requests.push(request);
      // An HTTP error would only make the client retry, so the turn is ended and the fault kept for `close`.
      const reply = await replyTo(this.script, request).catch((fault): Reply => {
        this.#faults.push(fault);
        return { text: `The script failed: ${fault}` };
      });
      if (reply.hang) await this.#closing.promise;
      return api.respond(reply, request, project);
    });
    this.url = `http://127.0.0.1:${this.#server.addr.port}`;
  }

  /** Stops listening, and throws what the script threw, if anything. */
  async close() {
    this.#closing.resolve();
    await this.#server.shutdown();
    if (this.#faults.length > 0) throw this.#faults[0];
  }
}
