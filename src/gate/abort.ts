import { once } from "node:events";

/** Undefined as soon as the signal is aborted, though the work itself goes on. */
export async function untilAborted<T>(work: T | Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  if (!signal || signal.aborted) return signal ? undefined : work;
  const done = new AbortController();
  const aborted = once(signal, "abort", { signal: done.signal }).then(
    () => undefined,
    () => undefined,
  );
  return Promise.race([work, aborted]).finally(() => done.abort());
}
