// Notices an edit on the very next call, for the price of one `lstat`. No watcher is involved, so none can lag.

import { existsSync, lstatSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { accessOf } from "../paths/environment.js";
import { nodeFileSystem } from "./file-system.js";
import { type Contents, firstMissing, readTextFile } from "./read-file.js";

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

const isSame = (a: Stats | undefined | null, b: Stats): boolean =>
  a?.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;

/**
 * Two edits within one tick of the file system's clock leave the same times, so a file is read again until its last
 * change is older than a tick: 2 s on the coarsest disks, and at most 16 ms where times have a fraction.
 */
function hasSettled({ ctimeMs, mtimeMs }: Stats): boolean {
  const tick = ctimeMs % 1 === 0 ? 2500 : 50;
  return Math.abs(Date.now() - ctimeMs) > tick && Math.abs(Date.now() - mtimeMs) > tick;
}

/** While the first missing name stays missing, and its folder can be reached, no link on the way can be dangling. */
function staysAbsent(path: string): () => boolean {
  const missing = firstMissing(path);
  const folder = dirname(missing);
  // With no link on the way, there is none whose target could move.
  if (accessOf(nodeFileSystem).kindIfReal(folder)) return () => look(missing) === undefined;
  return () => look(missing) === undefined && existsSync(folder);
}

/** A cheap test that the contents still stand, if there is one. `before` was taken before they were read. */
function testOf(path: string, before: Stats | undefined, contents: Contents): (() => boolean) | undefined {
  if (!contents) return staysAbsent(path);
  return before && !contents.unreadable ? () => isSame(look(path), before) : undefined;
}

/** Gives `derive` of the file's present contents, and calls it again only when they have changed. */
export function watchFile<T>(path: string, derive: (contents: Contents) => T): () => T {
  let known: { contents: Contents; value: T } | undefined;
  let isUnchanged: (() => boolean) | undefined;
  return () => {
    if (known && isUnchanged?.()) return known.value;
    const stats = look(path);
    const settled = stats && hasSettled(stats) ? stats : undefined;
    const contents = readTextFile(path);
    if (!known || known.contents?.text !== contents?.text || known.contents?.unreadable !== contents?.unreadable) {
      known = { contents, value: derive(contents) };
    }
    isUnchanged = testOf(path, settled, contents);
    return known.value;
  };
}
