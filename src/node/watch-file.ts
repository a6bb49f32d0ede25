// Notices an edit on the very next call, for the price of one `lstat`. No watcher is involved, so none can lag.
import { lstatSync, type Stats, statSync } from "node:fs";
import { type Contents, readTextFile } from "./read-file.js";

const QUIET = { throwIfNoEntry: false } as const;

/** Null when the file cannot even be looked at. */
function look(path: string): Stats | undefined | null {
  try {
    const stats = lstatSync(path, QUIET);
    return stats?.isSymbolicLink() ? statSync(path) : stats;
  } catch {
    return null;
  }
}

const isSame = (a: Stats | undefined, b: Stats | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino;

/**
 * Two edits within one tick of the file system's clock leave the same times, so a file is read again until its last
 * change is older than a tick: 2 s on the coarsest disks, and at most 16 ms where times have a fraction.
 */
function hasSettled({ ctimeMs, mtimeMs }: Stats): boolean {
  const tick = ctimeMs % 1 === 0 ? 2500 : 50;
  return Math.abs(Date.now() - ctimeMs) > tick && Math.abs(Date.now() - mtimeMs) > tick;
}

/** Gives `derive` of the file's present contents, and calls it again only when they have changed. */
export function watchFile<T>(path: string, derive: (contents: Contents) => T): () => T {
  let known: { contents: Contents; value: T } | undefined;
  let trusted: Stats | undefined | null = null;
  return () => {
    const stats = look(path);
    if (known && stats !== null && trusted !== null && isSame(stats, trusted)) return known.value;
    const isSettled = stats === undefined || (stats !== null && hasSettled(stats));
    const contents = readTextFile(path);
    trusted = isSettled && !contents?.unreadable && Boolean(stats) === Boolean(contents) ? stats : null;
    if (!known || known.contents?.text !== contents?.text || known.contents?.unreadable !== contents?.unreadable) {
      known = { contents, value: derive(contents) };
    }
    return known.value;
  };
}
