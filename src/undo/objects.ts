// Reads the store's objects and checks them. Git trusts a file of objects by its name, and never writes one again that
// is there, however damaged.
import { createHash } from "node:crypto";
import { createReadStream, readFileSync, rmSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { eachWithPauses, statOf } from "./names.js";
import { objectFiles, sizesOf } from "./repositories.js";
import type { Store } from "./store.js";

const hashFor = (id: string): ReturnType<typeof createHash> => createHash(id.length === 40 ? "sha1" : "sha256");

export const isBlob = (id: string, bytes: Buffer): boolean =>
  hashFor(id).update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;

/** Undefined for each that the store has lost, or holds with other bytes. */
async function readBlobs(store: Store, ids: readonly string[]): Promise<(Buffer | undefined)[]> {
  if (ids.length === 0) return [];
  const output = await store.git(["cat-file", "--batch", "--buffer"], `${ids.join("\n")}\n`).catch(() => "");
  let at = 0;
  // Each answer is `ID blob SIZE`, a newline, the bytes and a newline.
  const blobs = ids.map((id) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.slice(at, start).split(" ")[2]);
    at = Number.isNaN(size) ? start : start + size + 1;
    const bytes = Buffer.from(output.slice(start, Math.max(start, at - 1)), "latin1");
    return size >= 0 && isBlob(id, bytes) ? bytes : undefined;
  });
  if (ids.length === 1 || !blobs.includes(undefined)) return blobs;
  // One damaged object stops git or garbles what follows, and must not keep the others from being read.
  const half = ids.length >> 1;
  return [...(await readBlobs(store, ids.slice(0, half))), ...(await readBlobs(store, ids.slice(half)))];
}

function isSoundLoose(path: string, id: string): boolean {
  try {
    return (
      hashFor(id)
        .update(inflateSync(readFileSync(path)))
        .digest("hex") === id
    );
  } catch {
    return false;
  }
}

/** A pack and its index each end with the hash of all that comes before. `id` tells which kind of hash. */
async function isSoundPack(path: string, id: string): Promise<boolean> {
  const hash = hashFor(id);
  const length = hash.copy().digest().length;
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    const both = Buffer.concat([tail, chunk]);
    hash.update(both.subarray(0, -length));
    tail = both.subarray(-length);
  }
  return hash.digest().equals(tail);
}

/**
 * Says whether it removed any. To read them all would take long, so it reads those that have changed `since` we last
 * wrote, and those that are empty, as after a power cut. What is still linked from the project is the project's.
 */
export async function removeDamaged(store: Store, since: number): Promise<boolean> {
  const suspects: string[] = [];
  const names = ["objects", "linked"].flatMap((each) => objectFiles(store.at(each)).map((name) => `${each}/${name}`));
  await eachWithPauses(names, (name) => {
    const stats = statOf(store.folder, name);
    if (!stats || (stats.nlink === 1 && (stats.size === 0 || stats.ctimeMs >= since))) suspects.push(name);
  });
  const damaged: string[] = [];
  const isPack = (name: string): boolean => name.includes("/pack/");
  await eachWithPauses(suspects, (name) => {
    if (!isPack(name) && !isSoundLoose(store.at(name), name.split("/").slice(1).join(""))) damaged.push(name);
  });
  for (const name of suspects.filter(isPack))
    if (!(await isSoundPack(store.at(name), /([0-9a-f]*)\.\w+$/.exec(name)?.[1] ?? "").catch(() => false)))
      damaged.push(...[".idx", ".pack"].map((ending) => name.replace(/\.\w+$/, ending)));
  for (const name of damaged) rmSync(store.at(name), { force: true });
  return damaged.length > 0;
}

/** Git's output is held whole, so it is asked for about this many bytes at a time. */
const BATCH_BYTES = 32_000_000;

/** Hands each blob to `visit`, with the place of its id. */
export async function eachBlob(
  store: Store,
  ids: readonly string[],
  visit: (bytes: Buffer | undefined, at: number) => void,
): Promise<void> {
  const sizes = await sizesOf(store.git, ids).catch(() => ids.map(() => 0));
  const batches: number[][] = [];
  let room = 0;
  for (const [at, size] of sizes.entries()) {
    room -= size ?? 0;
    if (size === undefined) visit(undefined, at);
    else if (batches.length > 0 && room >= 0) batches.at(-1)?.push(at);
    else {
      batches.push([at]);
      room = BATCH_BYTES;
    }
  }
  for (const batch of batches) {
    const blobs = await readBlobs(
      store,
      batch.map((at) => ids[at] as string),
    );
    await eachWithPauses(batch.entries(), ([index, at]) => visit(blobs[index], at));
  }
}
