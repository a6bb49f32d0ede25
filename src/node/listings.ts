// Lists directories for a walk. Reading one costs many times what looking at its times does, so listings are kept.
import { lstatSync, readdirSync } from "node:fs";
import type { Listing } from "../paths/environment.js";
import { MOST_ENTRIES } from "../paths/walk.js";

/** Two changes within one tick of the disk's clock leave the same time. The coarsest tick is this long. */
const TICK_MS = 2000;

const kept = new Map<string, { ino: number; ctimeMs: number; listing: Listing }>();
let keptEntries = 0;

/** While a directory is unchanged, this gives the very same object. Throws if it cannot be read. */
export function listByKind(directory: string): Listing {
  const { ino, ctimeMs } = lstatSync(directory);
  const known = kept.get(directory);
  if (known?.ino === ino && known.ctimeMs === ctimeMs) return known.listing;

  const entries = readdirSync(directory, { withFileTypes: true });
  const [files, directories, links]: [string[], string[], string[]] = [[], [], []];
  for (const entry of entries)
    (entry.isDirectory() ? directories : entry.isSymbolicLink() ? links : files).push(entry.name);
  const listing = { files, directories, links };
  keptEntries += entries.length;
  if (keptEntries > MOST_ENTRIES) {
    kept.clear();
    keptEntries = entries.length;
  }
  if (Date.now() - ctimeMs > TICK_MS) kept.set(directory, { ino, ctimeMs, listing });
  return listing;
}
