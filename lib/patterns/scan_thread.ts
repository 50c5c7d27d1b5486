// Reads transcripts on a second thread while the first groups and stores them. The thread runs mo's own entry,
// which is the one file that a binary, a bundle and the source all have.
import { surroundings } from "../system/surroundings.ts";
import { type Batch, readBatches, type ReadingPlan } from "./scan_reader.ts";

/** Storing goes in fits and starts, which the thread need not wait out. */
const BATCHES_AHEAD = 8;

/** What a worker's global scope has for talking to the thread that started it. */
interface Port {
  onmessage: (event: MessageEvent<ReadingPlan>) => void;
  postMessage(text: string): void;
}

/** The thread's side: the first message is the plan, and every message is answered with the next batch. */
export function serveBatches(): void {
  const port = globalThis as unknown as Port;
  let batches: AsyncGenerator<Batch> | undefined;
  port.onmessage = async ({ data }) =>
    port.postMessage(JSON.stringify((await (batches ??= readBatches(data)).next()).value ?? null));
  port.postMessage("null");
}

/** The same batches as `readBatches`, read while those before are being stored. */
export async function* readBatchesAhead(plan: ReadingPlan): AsyncGenerator<Batch> {
  const worker = new Worker(surroundings.script, { type: "module" });
  const messages = new ReadableStream<string>({
    start(queue) {
      worker.onmessage = ({ data }) => queue.enqueue(data);
      worker.onerror = (event) => {
        event.preventDefault();
        queue.error(new Error(event.message));
      };
    },
  }).getReader();
  const next = async (): Promise<Batch | null> => JSON.parse((await messages.read()).value ?? "null");
  try {
    // The first message says that it is ready.
    await next();
    for (let asked = 0; asked < BATCHES_AHEAD; asked++) worker.postMessage(asked === 0 ? plan : null);
    for (let batch = await next(); batch; batch = await next()) {
      worker.postMessage(null);
      yield batch;
    }
  } finally {
    worker.terminate();
  }
}
