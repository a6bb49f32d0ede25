// The record of asks, answers and denies, at the incumbent's path and with its field names.
import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { redacting } from "../secrets/redact.js";
import { ifUnlocked } from "./lock.js";

const VERSION = 1;
const ROTATE_AT = 10 * 1024 * 1024;
const { O_APPEND, O_CREAT, O_RDWR, O_NONBLOCK = 0 } = constants;

export const reviewLogPath = (logs: string): string => join(logs, "pi-permission-system-permission-review.jsonl");

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

function endsMidLine(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last.toString() !== "\n";
}

/** Half a line is taken back, as when the disk fills up. If one was left all the same, this line starts below it. */
function appendLine(descriptor: number, path: string, size: number, line: string): void {
  const bytes = Buffer.from(`${endsMidLine(descriptor, size) ? "\n" : ""}${line}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    // Any other size means that another process has appended too, or has begun a new log, and its line must stay.
    if (written > 0 && fstatSync(descriptor).size === size + written && sizeOf(path) === size + written)
      truncateSync(path, size);
    throw error;
  }
}

/** Whose line it is. Lines are looked up by these, so they are never cut. */
type Writer = { sessionId: string; cwd: string };

/**
 * Throws if it cannot write. A full log becomes `<name>.1`, in place of the one before. `mask` is given each string of
 * `fields` before it is cut.
 */
export function appendReview(
  logs: string,
  event: string,
  fields: object,
  width: number,
  writer?: Writer,
  mask?: (text: string) => string,
): void {
  const path = reviewLogPath(logs);
  const header = {
    timestamp: new Date().toISOString(),
    extension: "pi-permission-system",
    stream: "review",
    version: VERSION,
    event,
    ...writer,
  };
  const line = JSON.stringify({ ...header, ...JSON.parse(JSON.stringify(fields, redacting(width, mask))), ...header });
  mkdirSync(logs, { recursive: true, mode: 0o700 });
  // Without O_NONBLOCK, a pipe in the log's place would hang Pi.
  const descriptor = openSync(path, O_APPEND | O_CREAT | O_RDWR | O_NONBLOCK, 0o600);
  let size: number;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    if (stats.mode & 0o077) fchmodSync(descriptor, 0o600);
    appendLine(descriptor, path, stats.size, line);
    size = stats.size + line.length;
  } finally {
    closeSync(descriptor);
  }
  // Several writers may find it full. A second rename would put the new log in the place of the full one.
  if (size >= ROTATE_AT) ifUnlocked(path, () => sizeOf(path) >= ROTATE_AT && renameSync(path, `${path}.1`));
}
