// Finds the new files that are a denied file under another name, which the store must not hold either.
import { createHash } from "node:crypto";
import { readFileSync, type Stats } from "node:fs";
import { eachWithPauses, lookOf, pathOf, stampOf, statOf } from "./names.js";
import { sizesOf } from "./repositories.js";
import type { Store } from "./store.js";
import type { Item, Name } from "./types.js";

/** Files this short are alike by chance. */
const SHORTEST = 8;

const deniedIn = (others: Iterable<[Name, Item]>): { name: Name; stamp: string; isCopy?: boolean }[] =>
  [...others].flatMap(([name, item]) =>
    item.kind === "unsaved" && item.why === "denied" && item.stamp ? [{ ...item, name, stamp: item.stamp }] : [],
  );

function digestOf(root: string, name: Name): string | undefined {
  try {
    return statOf(root, name)?.isFile()
      ? createHash("sha256")
          .update(readFileSync(pathOf(root, name)))
          .digest("hex")
      : undefined;
  } catch {
    // What cannot be read was not copied either.
    return undefined;
  }
}

/** As when `.env` was made from an `.env.example`, which must not lose its snapshots by that. */
async function isHeld(store: Store, name: Name): Promise<boolean> {
  const bytes = readFileSync(pathOf(store.root, name), "latin1");
  const id = (await store.git(["hash-object", "--no-filters", "--stdin"], bytes)).trim();
  return (await sizesOf(store.git, [id]))[0] !== undefined;
}

/** `now` and `earlier` are what this snapshot and the last one leave out. Only files of a denied file's size are read. */
export async function findCopies(
  store: Store,
  files: readonly [Name, Stats][],
  now: ReadonlyMap<Name, Item>,
  earlier: ReadonlyMap<Name, Item>,
): Promise<Set<Name>> {
  const copies = new Set<Name>();
  if (files.length === 0) return copies;
  const known = new Map(deniedIn(earlier).map((each) => [lookOf(each.stamp).content, each]));
  const originals = new Map<number, Name[]>();
  const addOriginal = (name: Name, size: number): unknown =>
    originals.get(size)?.push(name) ?? originals.set(size, [name]);
  for (const { name, stamp } of deniedIn(now)) addOriginal(name, lookOf(stamp).size);

  // A file that was moved, and a copy whose original has changed since, have nothing left to be compared with.
  const sized = files.filter(([, stats]) => stats.isFile() && stats.size >= SHORTEST);
  for (const [name, stats] of known.size > 0 ? sized : []) {
    const was = known.get(lookOf(stampOf(stats)).content);
    if (!was || (was.name === name && !was.isCopy)) continue;
    copies.add(name);
    addOriginal(name, stats.size);
  }

  const digests = new Map<number, Set<string | undefined>>();
  const alike: [Name, string][] = [];
  await eachWithPauses(sized, ([name, { size }]) => {
    const digest = originals.has(size) && !copies.has(name) && digestOf(store.root, name);
    if (!digest) return;
    if (!digests.has(size)) digests.set(size, new Set(originals.get(size)?.map((each) => digestOf(store.root, each))));
    if (digests.get(size)?.has(digest)) alike.push([name, digest]);
  });
  const held = new Map<string, boolean>();
  for (const [name, digest] of alike) {
    if (!held.has(digest)) held.set(digest, await isHeld(store, name));
    if (!held.get(digest)) copies.add(name);
  }
  return copies;
}
