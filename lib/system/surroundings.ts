// All that a command or hook takes from the process around it. Each is given this as an argument, and the code below
// it asks here, so that a test can run either in its own process.

export type Environment = Record<string, string>;

/** A hook asks for single variables, since copying them all takes time. */
export type Variables = Pick<Deno.Env, "get" | "toObject">;

export type OutputStream = Pick<typeof Deno.stdout, "writeSync" | "isTerminal">;

export interface Surroundings {
  env: Variables;
  cwd(): string;
  /** The time, in milliseconds since 1970. */
  now(): number;
  stdin: Pick<typeof Deno.stdin, "read" | "readable" | "isTerminal">;
  stdout: OutputStream;
  stderr: OutputStream;
  /** The URL of the script that starts mo. */
  script: string;
}

export const THIS_PROCESS: Surroundings = {
  env: Deno.env,
  cwd: Deno.cwd,
  now: Date.now,
  stdin: Deno.stdin,
  stdout: Deno.stdout,
  stderr: Deno.stderr,
  script: Deno.mainModule,
};

/** Those of the command or hook that is running. Every part of a bundle has a copy, which is always the process's. */
export let surroundings: Surroundings = THIS_PROCESS;

/** Runs `work` in these surroundings. A thread has one set at a time. */
export async function runIn<T>(given: Surroundings, work: () => Promise<T>): Promise<T> {
  if (surroundings !== THIS_PROCESS) throw new Error("Cannot start: another command is running on this thread");
  surroundings = given;
  try {
    return await work();
  } finally {
    surroundings = THIS_PROCESS;
  }
}

/** The time as an ISO timestamp. */
export function isoNow(): string {
  return new Date(surroundings.now()).toISOString();
}
