// A file's name need not be UTF-8, so names are held as git prints them: one character for each byte.
import { lstatSync, readdirSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Item, Name } from "./types.js";

const isAscii = (name: string): boolean => !/[\u0080-\uffff]/.test(name);

export const nameOf = (text: string): Name => (isAscii(text) ? text : Buffer.from(text).toString("latin1"));

/** For people and for rules. */
export const textOf = (name: Name): string => (isAscii(name) ? name : Buffer.from(name, "latin1").toString());

export const pathOf = (root: string, name: Name): string | Buffer =>
  isAscii(name) ? `${root}/${name}` : Buffer.from(`${nameOf(root)}/${name}`, "latin1");

export const parentOf = (name: Name): Name => name.slice(0, Math.max(0, name.lastIndexOf("/")));

export const lastPartOf = (name: Name): Name => name.slice(name.lastIndexOf("/") + 1);

export const childOf = (folder: Name, part: Name): Name => (folder === "" ? part : `${folder}/${part}`);

/** The folders that lead to a name, innermost first and without the root. */
export function foldersAbove(name: Name): Name[] {
  const folders: Name[] = [];
  for (let folder = parentOf(name); folder !== ""; folder = parentOf(folder)) folders.push(folder);
  return folders;
}

/** The folder above a name that is left out whole, if one is. */
export const unsavedAbove = (others: ReadonlyMap<Name, Item>, name: Name): Name | undefined =>
  foldersAbove(name).find((folder) => others.get(folder)?.kind === "unsaved");

/** Undefined if nothing is there, or if it cannot be reached. A final link is not followed. */
export function statOf(root: string, name: Name): Stats | undefined {
  try {
    return lstatSync(pathOf(root, name), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}

export const modeOf = ({ mode }: Stats): number => mode & 0o7777;

export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "none";

/** What a stamp says of a file. `content` stays the same when the file is moved or gets another mode. */
export function lookOf(stamp: string): { size: number; content: string } {
  const parts = stamp.split(" ");
  return { size: Number(parts[1]), content: parts.slice(0, 3).join(" ") };
}

/** What git prints with `-z`. */
export const splitRecords = (output: string): string[] => output.split("\0").slice(0, -1);

export const joinRecords = (records: Iterable<string>): string => Array.from(records, (each) => `${each}\0`).join("");

const BETWEEN_PAUSES = 2000;

/** A long loop over the disk pauses now and then, so that the agent's screen and git's pipes keep moving. */
export async function eachWithPauses<Each>(all: Iterable<Each>, visit: (each: Each) => void): Promise<void> {
  let count = 0;
  for (const each of all) {
    visit(each);
    if (++count % BETWEEN_PAUSES === 0) await setImmediate();
  }
}
