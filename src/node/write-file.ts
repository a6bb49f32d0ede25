// Writes that happen whole or not at all, so that a full disk never leaves half a file.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { whyUnreachable } from "./read-file.js";

export type WriteOptions = {
  /** By default a file that is replaced keeps its mode, and a new one follows the umask. */
  mode?: number;
  /** False for a file that need not outlive a power cut, which spares the wait for the disk. */
  flush?: boolean;
};

const made = new Set<string>();

function identityOf(path: string): string {
  const { dev, ino, birthtimeMs } = lstatSync(path);
  return `${dev} ${ino} ${birthtimeMs}`;
}

/** Whether `makeFolderFor` made this folder. The sandbox asks, when `.pi` appears while a command is running. */
export const wasMadeHere = (path: string): boolean => made.has(identityOf(path));

/** Makes the folders on the way to a file. Node's own error for a dangling link does not mention the link. */
export function makeFolderFor(path: string, mode?: number): void {
  const reason = whyUnreachable(path);
  if (reason) throw new Error(`${path} cannot be written: ${reason}`);
  const first = mkdirSync(dirname(path), { recursive: true, mode });
  if (first !== undefined) made.add(identityOf(first));
}

/** Throws `EEXIST` if anything is there. If the text cannot be written, the new file is removed again. */
export function createFile(path: string, text: string | Buffer, { mode, flush = true }: WriteOptions = {}): void {
  const descriptor = openSync(path, "wx", mode);
  try {
    try {
      // The umask may have taken bits away.
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, text);
      if (flush) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

/**
 * Creates or replaces a file in one step, so that a reader sees the old text or the new. A link, as in a dotfiles
 * repository, stays a link. `lastCheck` runs just before that step, and may throw to keep the old text.
 */
export function replaceFile(
  named: string,
  text: string | Buffer,
  options: WriteOptions & { lastCheck?(): void } = {},
): void {
  const path = lstatSync(named, { throwIfNoEntry: false }) ? realpathSync(named) : named;
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(`${named} is not a regular file`);
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  createFile(draft, text, { ...options, mode: options.mode ?? (old && old.mode & 0o777) });
  try {
    options.lastCheck?.();
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
