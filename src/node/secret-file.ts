// The secrets in one file on the disk, less those that a template beside it shows to everybody.
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Disk } from "../paths/disk.js";
import { type Listing, namesOf } from "../paths/environment.js";
import { stampOf } from "./listings.js";
import { readTextFile } from "./read-file.js";
import { type Reading, secretsInFile } from "./secret-formats.js";

export const MOST_BYTES = 4 * 2 ** 20;
export const TOO_LARGE = "it is larger than the limit of 4 MB";

const TEMPLATE = /[._-](example|sample|template|dist|tmpl|tpl)(\.[a-z]+)?$|^(example|sample|template)\.env$/i;

export const isTemplate = (path: string): boolean => TEMPLATE.test(basename(path));

const templateNames = new WeakMap<Listing, string[]>();

/** `.env` for `.env.local` and `.env.example`, and `secrets` for `secrets.sample.yml`. */
const stemOf = (name: string): string => (/(^|\.)env(rc)?\b/.test(name) ? "env" : (name.split(/\b[._-]/)[0] ?? ""));

/** A link is none, since it may lead to the very file. */
export function templatesBeside(disk: Disk, path: string): string[] {
  const folder = disk.resolve(dirname(path)).path;
  const listing = disk.listByKind(folder);
  const names =
    templateNames.get(listing) ?? namesOf(listing).filter((name) => isTemplate(name) && !listing.links.includes(name));
  templateNames.set(listing, names);
  return names.filter((name) => stemOf(name) === stemOf(basename(path))).map((name) => join(folder, name));
}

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
export function secretsInText(path: string, text: string, templates: readonly string[]): Reading {
  try {
    const { secrets, problem } = secretsInFile(basename(path), text);
    const shown = secrets.length > 0 ? templates.map((template) => textOf(template).text) : [];
    return { secrets: secrets.filter(({ value }) => !shown.some((each) => each.includes(value))), problem };
  } catch {
    return { secrets: [], problem: "it could not be parsed" };
  }
}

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
