// On a disk that ignores case, a file that was renamed from `a` to `A` still answers to `a`. A snapshot must hold only
// the name that it has. With both, an undo would take `A` for a new file and remove it.
import { readdirSync } from "node:fs";
import { childOf, foldersAbove, lastPartOf, nameOf, parentOf, pathOf, splitRecords, statOf, textOf } from "./names.js";
import type { Store } from "./store.js";
import type { Name } from "./types.js";

/** macOS also takes an accented letter for the same as a letter and its accent. */
const fold = (name: Name): string => textOf(name).normalize().toUpperCase();

function hasOtherSpellings(root: string, name: Name): boolean {
  const part = textOf(lastPartOf(name));
  const others = [part.replace(/[a-z]/, (letter) => letter.toUpperCase()), part.toLowerCase(), part.toUpperCase()];
  const other = [...others, part.normalize("NFC"), part.normalize("NFD")].find((each) => each !== part);
  return other !== undefined && statOf(root, childOf(parentOf(name), nameOf(other))) !== undefined;
}

/** The index's files and the `folders` that one of the `fresh` names has replaced, with all that they hold. */
export async function findRespelt(store: Store, fresh: readonly Name[], folders: Iterable<Name>): Promise<Set<Name>> {
  if (!fresh.some((name) => hasOtherSpellings(store.root, name))) return new Set();
  const folded = new Set(fresh.map(fold));
  const known = [...folders, ...splitRecords(await store.git(["ls-files", "-z"]))];
  const listed = new Map<Name, Set<Name>>();
  function isListed(name: Name): boolean {
    const folder = parentOf(name);
    if (!listed.has(folder) && statOf(store.root, folder)?.isDirectory())
      listed.set(folder, new Set(readdirSync(pathOf(store.root, folder), { encoding: "latin1" })));
    return listed.get(folder)?.has(lastPartOf(name)) === true;
  }
  const old = new Set(known.filter((name) => folded.has(fold(name)) && !isListed(name)));
  if (old.size === 0) return old;
  return new Set(known.filter((name) => old.has(name) || foldersAbove(name).some((folder) => old.has(folder))));
}
