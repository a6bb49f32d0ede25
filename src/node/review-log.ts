// The record of asks, answers and denies, at the incumbent's path and with its field names.
import { appendFileSync, closeSync, constants, fchmodSync, fstatSync, mkdirSync, openSync, renameSync } from "node:fs";
import { join } from "node:path";
import { redacting } from "./redact.js";

const VERSION = 1;
const ROTATE_AT = 10 * 1024 * 1024;
const { O_APPEND, O_CREAT, O_WRONLY, O_NONBLOCK = 0 } = constants;

export const reviewLogPath = (logs: string): string => join(logs, "pi-permission-system-permission-review.jsonl");

/** Throws if it cannot write. A full log becomes `<name>.1`, in place of the one before. */
export function appendReview(logs: string, event: string, fields: object, width: number): void {
  const path = reviewLogPath(logs);
  const header = {
    timestamp: new Date().toISOString(),
    extension: "pi-permission-system",
    stream: "review",
    version: VERSION,
    event,
  };
  const line = JSON.stringify({ ...header, ...JSON.parse(JSON.stringify(fields, redacting(width))), ...header });
  mkdirSync(logs, { recursive: true, mode: 0o700 });
  // Without O_NONBLOCK, a pipe in the log's place would hang Pi.
  const descriptor = openSync(path, O_APPEND | O_CREAT | O_WRONLY | O_NONBLOCK, 0o600);
  let size: number;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    if (stats.mode & 0o077) fchmodSync(descriptor, 0o600);
    appendFileSync(descriptor, `${line}\n`);
    size = stats.size + line.length;
  } finally {
    closeSync(descriptor);
  }
  if (size >= ROTATE_AT) renameSync(path, `${path}.1`);
}
