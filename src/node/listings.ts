// Lists directories for a walk. Reading one costs many times what looking at its times does, so listings are kept.
import { lstatSync, readdirSync, statSync } from "node:fs";
import { type Listing, NO_NAMES } from "../paths/environment.js";
import { MOST_ENTRIES } from "../paths/walk.js";

/** Two changes within one tick of the disk's clock leave the same time. The coarsest tick is this long. */
const TICK_MS = 2000;

const kept = new Map<string, { ino: number; ctimeMs: number; listing: Listing }>();
let keptEntries = 0;

const orNone = (names: readonly string[]): readonly string[] => (names.length > 0 ? names : NO_NAMES);

export const listingOf = (
  names: readonly string[],
  directories: readonly string[],
  links: readonly string[],
): Listing => ({
  text: names.join("/"),
  count: names.length,
  directories: orNone(directories),
  links: orNone(links),
});

function readListing(directory: string): Listing {
  const names: string[] = [];
  const directories: string[] = [];
  const links: string[] = [];
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    names.push(entry.name);
    if (!entry.isFile()) {
      if (entry.isDirectory()) directories.push(entry.name);
      else if (entry.isSymbolicLink()) links.push(entry.name);
    }
  }
  return listingOf(names, directories, links);
}

const isSettled = (ctimeMs: number): boolean => Date.now() - ctimeMs > TICK_MS;

/** Stays the same only while the permissions do, and a file's content or a directory's names. Undefined if that cannot be told. */
export function stampOf(path: string): string | undefined {
  try {
    const { dev, ino, ctimeMs } = statSync(path);
    return isSettled(ctimeMs) ? `${dev} ${ino} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

/** Throws if the directory cannot be read. */
export function listByKind(directory: string): Listing {
  const { ino, ctimeMs } = lstatSync(directory);
  const known = kept.get(directory);
  if (known?.ino === ino && known.ctimeMs === ctimeMs) return known.listing;

  const listing = readListing(directory);
  keptEntries += listing.count;
  if (keptEntries > MOST_ENTRIES) {
    kept.clear();
    keptEntries = listing.count;
  }
  if (isSettled(ctimeMs)) kept.set(directory, { ino, ctimeMs, listing });
  return listing;
}
