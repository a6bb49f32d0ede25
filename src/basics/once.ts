/** Puts work off until its result is first asked for, and keeps that. */
export function once<T extends object>(workOut: () => T): () => T {
  let known: T | undefined;
  return () => {
    known ??= workOut();
    return known;
  };
}
