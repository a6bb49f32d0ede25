import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Machine, openDisk } from "../paths/disk.js";
import { trackedFiles } from "../paths/ignore-files.js";

/**
 * Whether git's index holds the file with this very content. The name alone is not enough: a command can add any name
 * to the index, and would then find the file unmasked in its next call. It cannot know the hash of what it has not read.
 */
export function isInGit(machine: Machine, path: string): boolean {
  const tracked = trackedFiles(openDisk(machine), dirname(path));
  if (!tracked?.has(path)) return false;
  try {
    // Reading a named pipe would never end.
    if (!statSync(path).isFile()) return false;
    const content = readFileSync(path);
    const index = readFileSync(tracked.indexFile);
    const idOf = (hash: string): Buffer => createHash(hash).update(`blob ${content.length}\0`).update(content).digest();
    return ["sha1", "sha256"].some((hash) => index.includes(idOf(hash)));
  } catch {
    return false;
  }
}
