// The file that a call is about to change, as it is now.
import { isUtf8 } from "node:buffer";
import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { codeOf } from "../../basics/errors.js";

/** More than this is summarised. */
export const MOST_BYTES = 1_000_000;

export type OldFile =
  | { kind: "missing" }
  | { kind: "text"; text: string }
  /** `why` completes "The file there…". */
  | { kind: "unshown"; why: string };

export function sizeInWords(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** It cannot hang, even if a pipe has taken the file's place since it was looked at. */
function readStart(path: string, size: number): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const buffer = Buffer.alloc(size);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

/** Without `mayRead` it finds out only what kind of thing is there. */
export function oldFile(path: string, mayRead: boolean): OldFile {
  const unshown = (why: string): OldFile => ({ kind: "unshown", why });
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { kind: "missing" };
    if (!stats.isFile()) return unshown(stats.isDirectory() ? "is a directory" : "is a device, a pipe or a socket");
    if (!mayRead) return unshown("is not shown, as the policy does not allow reading it");
    if (stats.size > MOST_BYTES) return unshown(`is too large to compare (${sizeInWords(stats.size)})`);
    const bytes = readStart(path, stats.size);
    if (bytes.includes(0) || !isUtf8(bytes)) return unshown(`is binary, or not UTF-8 (${sizeInWords(stats.size)})`);
    return { kind: "text", text: bytes.toString() };
  } catch (error) {
    return unshown(`cannot be read (${codeOf(error)})`);
  }
}
