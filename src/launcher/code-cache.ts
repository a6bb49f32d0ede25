// The files that keep V8's compiled code between processes. That is bytecode alone, with no value from any run.
//
// V8 checks only the length of the source, and runs damaged code. So a file holds the count of its writes, the code
// twice, and the source. Comparing those takes less time than loading `node:crypto` for a hash.
import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

/** The count of writes has one byte. */
const MOST_WRITES = 255;
const KEPT_MS = 30 * 24 * 3600 * 1000;

/** A cache only saves time, so nothing that goes wrong with it is an error. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Under `sudo` a user's folder can be written, but they could not remove what we left there. */
export const isOursToWrite = (folder: string): boolean =>
  attempt(() => {
    accessSync(folder, constants.W_OK);
    return !process.getuid || statSync(folder).uid === process.getuid();
  }) === true;

export const cacheFileFor = (file: string, folder: string): string =>
  join(folder, `${basename(file)}-${process.version}-${process.arch}.v8`);

/** Gives nothing unless the file is whole, and was made from this very source. */
export function readCache(path: string, source: Buffer): { code: Buffer; writes: number } | undefined {
  const bytes = attempt(() => readFileSync(path));
  if (!bytes || bytes.length <= source.length + 1 || !bytes.subarray(-source.length).equals(source)) return undefined;
  const twice = bytes.subarray(1, -source.length);
  const code = twice.subarray(0, twice.length >> 1);
  return code.equals(twice.subarray(code.length)) ? { code, writes: bytes.readUInt8(0) } : undefined;
}

/** Those of a Node that is no longer used, and the drafts of processes that were killed. */
function removeOld(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path);
}

/** Replaces the file in one step, since other processes may be reading it. `makeCode` is slow, so it is called last. */
export function writeCache(path: string, source: Buffer, writes: number, makeCode: () => Buffer): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}`;
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(draft, "wx", 0o600);
    try {
      const code = makeCode();
      for (const part of [Buffer.of(Math.min(writes, MOST_WRITES)), code, code, source])
        writeFileSync(descriptor, part);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, path);
    removeOld(dirname(path));
  });
  attempt(() => rmSync(draft, { force: true }));
}
