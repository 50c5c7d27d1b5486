// Reads transcripts on a second thread while the first groups and stores them. The thread runs mo's own entry,
// which is the one file that a binary, a bundle and the source all have.
import { surroundings } from "../system/surroundings.ts";
import { type Batch, readBatches, type ReadingPlan } from "./scan_reader.ts";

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

/** The same batches as `readBatches`, each read while the one before is being stored. */
export async function* readBatchesAhead(plan: ReadingPlan): AsyncGenerator<Batch> {
  const worker = new Worker(surroundings.script, { type: "module" });
  /** The thread's next message. It is first sent one, unless this is its word that it is ready. */
  const ask = (message?: ReadingPlan | null): Promise<Batch | null> =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(JSON.parse(data));
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message));
      };
      if (message !== undefined) worker.postMessage(message);
    });
  try {
    await ask();
    for (let batch = await ask(plan); batch;) {
      const next = ask(null);
      yield batch;
      batch = await next;
    }
  } finally {
    worker.terminate();
  }
}
