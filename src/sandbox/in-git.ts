// What git can show of a denied path. The index is searched as bytes, since that of a large project takes long to decode.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { CONFIG_LIMITS } from "../config/limits.js";
import { stampOf } from "../node/listings.js";
import type { Surroundings } from "../policy/profile/types.js";

/** Reading a named pipe would never end. */
const bytesOf = (path: string): Buffer | undefined => (statSync(path).isFile() ? readFileSync(path) : undefined);

/** An entry has the hash, two or four bytes of flags, and then the name. */
function hasEntry(index: Buffer, id: Buffer, name: string): boolean {
  const wanted = Buffer.from(`${name}\0`);
  for (let at = index.indexOf(id); at >= 0; at = index.indexOf(id, at + 1)) {
    const starts = [2, 4].map((flags) => at + id.length + flags);
    if (starts.some((start) => wanted.equals(index.subarray(start, start + wanted.length)))) return true;
  }
  return false;
}

/**
 * A file counts only with this very content. The name alone is not enough: a command can add any name to the index, and
 * would then find the file unmasked in its next call. It cannot know the hash of what it has not read.
 */
function isIndexed(indexFile: string, name: string, path: string): boolean {
  // A command can make the index as large as it likes.
  const index = statSync(indexFile).size > CONFIG_LIMITS.bytes ? undefined : bytesOf(indexFile);
  // Version 4 shortens the names.
  if (index?.toString("latin1", 0, 4) !== "DIRC" || index.readUInt32BE(4) > 3) return false;
  if (statSync(path).isDirectory()) return index.includes(`${name}/`);
  const content = index.includes(`${name}\0`) ? bytesOf(path) : undefined;
  if (!content) return false;
  const idOf = (hash: string): Buffer => createHash(hash).update(`blob ${content.length}\0`).update(content).digest();
  return ["sha1", "sha256"].some((hash) => hasEntry(index, idOf(hash), name));
}

/** Gives the profile's `isInGit`. An answer is kept until the path or the index changes. */
export function askGit(): Surroundings["isInGit"] {
  const kept = new Map<string, { stamps: string; answer: boolean }>();
  return (path, { root, indexFile }) => {
    const each = [path, indexFile].map(stampOf);
    const stamps = [...each, root].join();
    const known = kept.get(path);
    if (known?.stamps === stamps) return known.answer;
    try {
      const answer = isIndexed(indexFile, relative(root, path), path);
      if (!each.includes(undefined)) kept.set(path, { stamps, answer });
      return answer;
    } catch {
      return false;
    }
  };
}
