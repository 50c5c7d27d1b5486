/**
 * The result of `work`, or undefined once `ms` have passed. The wait alone keeps no process alive.
 * It avoids `setTimeout`, whose first use loads Node's timers and would take more than a hook's whole budget.
 */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const signal = AbortSignal.timeout(Math.max(1, Math.ceil(ms)));
  const expired = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  return Promise.race([work, expired]);
}
