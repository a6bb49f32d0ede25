// Reads the secrets in one file on the disk, and again only when it has changed.
import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Reading } from "../secrets/formats.js";
import { secretsNotShown } from "../secrets/templates.js";
import { stampOf } from "./listings.js";
import { readTextFile } from "./read-file.js";

export const MOST_BYTES = 4 * 2 ** 20;
export const TOO_LARGE = "it is larger than the limit of 4 MB";

function textOf(path: string, mostBytes = MOST_BYTES): { text: string; unreadable?: string } {
  try {
    const stats = statSync(path);
    if (stats.size > MOST_BYTES) return { text: "", unreadable: TOO_LARGE };
    if (stats.size > mostBytes) return { text: "", unreadable: "the denied files are too large together" };
    if (stats.isDirectory()) return { text: "" };
  } catch {
    // The reader finds the same fault, and has words for it.
  }
  return readTextFile(path) ?? { text: "" };
}

/** It does not throw. */
export const secretsInText = (path: string, text: string, templates: readonly string[]): Reading =>
  secretsNotShown(basename(path), text, () => templates.map((template) => textOf(template).text));

/** There is no `stamp` while the file's times cannot vouch for it. Then `text` is kept, to spare parsing it again. */
export type FileReading = Reading & { stamp: string | undefined; text: string | undefined; length: number };

/** Returns `before` itself if the file and its templates are as they were. */
export function readSecretFile(
  path: string,
  templates: readonly string[],
  mostBytes: number,
  before?: FileReading,
): FileReading {
  // Taken first, so that a change after the reading cannot pass under it.
  const stamps = [path, ...templates].map(stampOf);
  const stamp = stamps.includes(undefined) ? undefined : stamps.join();
  if (stamp !== undefined && before?.stamp === stamp) return before;
  const { text, unreadable } = textOf(path, mostBytes);
  const { length } = text;
  if (unreadable !== undefined) return { secrets: [], problem: unreadable, stamp, text: undefined, length };
  const all = [text, ...templates.map((template) => textOf(template).text)].join("\0");
  const { secrets, problem } = before?.text === all ? before : secretsInText(path, text, templates);
  return { secrets, problem, stamp, text: stamp === undefined ? all : undefined, length };
}
