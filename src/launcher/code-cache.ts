// The files that keep V8's compiled code between processes. That is bytecode alone, with no value from any run.
//
// V8 checks only the length of the source, and runs damaged code. So a file holds the code twice, the
// source, and the count of its writes. Comparing those takes less time than loading `node:crypto` for a hash.
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";

/** The count of writes has one byte. */
const MOST_WRITES = 255;
const KEPT_MS = 30 * 24 * 3600 * 1000;

const piece = Buffer.alloc(2 ** 16);

/** A cache only saves time, so nothing that goes wrong with it is an error. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Under `sudo` a user's folder can be written, but they could not remove what we left there. */
const isOursToWrite = (folder: string): boolean =>
  attempt(() => {
    accessSync(folder, constants.W_OK);
    return !process.getuid || statSync(folder).uid === process.getuid();
  }) === true;

/** A cache is code, so it is kept only in the folders that the policy guards. Bun has no V8. */
export function cacheFolder(dist: string, agentDir: () => string | undefined): string | undefined {
  if (process.versions.bun) return undefined;
  if (isOursToWrite(dist)) return join(dist, "cache");
  const folder = agentDir();
  return folder && isAbsolute(folder) && isOursToWrite(folder) ? join(folder, "pi-permit", "cache") : undefined;
}

export const cacheFileFor = (file: string, folder: string): string =>
  join(folder, `${basename(file)}-${process.version}-${process.arch}.v8`);

/** Whether these bytes come next in the file. It reads in pieces, because new memory costs more than the reading. */
function comesNext(descriptor: number, expected: Buffer): boolean {
  for (let at = 0; at < expected.length; at += piece.length) {
    const wanted = expected.subarray(at, at + piece.length);
    if (!wanted.equals(piece.subarray(0, readSync(descriptor, piece, 0, wanted.length, null)))) return false;
  }
  return true;
}

/** Gives nothing unless the file is whole, and was made from this very source. */
export const readCache = (path: string, source: Buffer): { code: Buffer; writes: number } | undefined =>
  attempt(() => {
    const descriptor = openSync(path, "r");
    try {
      const code = Buffer.alloc((fstatSync(descriptor).size - source.length - 1) >> 1);
      readSync(descriptor, code);
      const isWhole = code.length > 0 && comesNext(descriptor, code) && comesNext(descriptor, source);
      return isWhole && readSync(descriptor, piece) === 1 ? { code, writes: piece.readUInt8(0) } : undefined;
    } finally {
      closeSync(descriptor);
    }
  });

/** Those of a Node that is no longer used, and the drafts of processes that were killed. */
function removeOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { recursive: true });
}

/** Replaces the file in one step, since other processes may be reading it. `makeCode` is slow, so it is called last. */
export function writeCache(path: string, source: Buffer, writes: number, makeCode: () => Buffer): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}`;
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(draft, "wx", 0o600);
    try {
      const code = makeCode();
      for (const part of [code, code, source, Buffer.of(Math.min(writes, MOST_WRITES))])
        writeFileSync(descriptor, part);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, path);
    removeOld(dirname(path));
  });
  attempt(() => rmSync(draft, { force: true }));
}
