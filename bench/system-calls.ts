// Records what some work asks of the file system, so that the same requests can be timed with nothing in between.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

type Operation = (...args: unknown[]) => unknown;

/** Returns a function that makes the synchronous `node:fs` calls of `work` again. */
export async function recordSystemCalls(work: () => Promise<unknown>): Promise<() => void> {
  const calls: [Operation, unknown[]][] = [];
  let depth = 0;
  const recording =
    (operation: Operation): Operation =>
    (...args) => {
      // One function of `node:fs` may call another.
      if (depth++ === 0) calls.push([operation, args]);
      try {
        return operation(...args);
      } finally {
        depth--;
      }
    };
  const originals = Object.entries(fs).filter(([name]) => name.endsWith("Sync")) as [string, Operation][];
  const { native } = fs.realpathSync;
  Object.assign(fs, Object.fromEntries(originals.map(([name, operation]) => [name, recording(operation)])));
  Object.assign(fs.realpathSync, { native: recording(native as Operation) });
  syncBuiltinESMExports();
  try {
    await work();
  } finally {
    Object.assign(fs, Object.fromEntries(originals));
    syncBuiltinESMExports();
  }
  if (calls.length === 0) throw new Error("No system call was recorded");
  return () => {
    for (const [operation, args] of calls) {
      try {
        operation(...args);
      } catch {
        // It failed for the recorded work too, which paid for the same error.
      }
    }
  };
}
