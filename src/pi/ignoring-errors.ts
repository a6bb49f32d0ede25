/** For work whose failure must not stop ours, such as calling another extension. Undefined if it throws. */
export function ignoringErrors<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
