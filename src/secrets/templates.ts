// The secrets in one file, less those that a template beside it, such as `.env.example`, shows to everybody.
import type { Disk } from "../paths/disk.js";
import { type Listing, namesOf } from "../paths/environment.js";
import { baseName, joinPath, parentPath } from "../paths/syntax.js";
import { type Reading, secretsInFile } from "./formats.js";

const TEMPLATE = /[._-](example|sample|template|dist|tmpl|tpl)(\.[a-z]+)?$|^(example|sample|template)\.env$/i;

export const isTemplate = (path: string): boolean => TEMPLATE.test(path.split(/[\\/]/).at(-1) ?? "");

const templateNames = new WeakMap<Listing, string[]>();

/** `.env` for `.env.local` and `.env.example`, and `secrets` for `secrets.sample.yml`. */
const stemOf = (name: string): string => (/(^|\.)env(rc)?\b/.test(name) ? "env" : (name.split(/\b[._-]/)[0] ?? ""));

/** A link is none, since it may lead to the very file. */
export function templatesBeside(disk: Disk, path: string): string[] {
  const folder = disk.resolve(parentPath(path, disk.platform)).path;
  const listing = disk.listByKind(folder);
  const names =
    templateNames.get(listing) ?? namesOf(listing).filter((name) => isTemplate(name) && !listing.links.includes(name));
  templateNames.set(listing, names);
  return names
    .filter((name) => stemOf(name) === stemOf(baseName(path, disk.platform)))
    .map((name) => joinPath(folder, name, disk.platform));
}

/** `name` is the file's, without its folder. It does not throw. */
export function secretsNotShown(name: string, text: string, templateTexts: () => string[]): Reading {
  try {
    const { secrets, problem } = secretsInFile(name, text);
    const shown = secrets.length > 0 ? templateTexts() : [];
    return { secrets: secrets.filter(({ value }) => !shown.some((each) => each.includes(value))), problem };
  } catch {
    return { secrets: [], problem: "it could not be parsed" };
  }
}
