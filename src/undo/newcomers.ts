// Looks at the files and folders that the last snapshot does not hold, and chooses which of them the next one does.
import { closeSync, constants, openSync, readdirSync, type Stats } from "node:fs";
import { extname } from "node:path/posix";
import type { WhyUnsaved } from "../policy/types.js";
import { childOf, eachWithPauses, lastPartOf, modeOf, parentOf, pathOf, stampOf, statOf } from "./names.js";
import { findRemade } from "./remade.js";
import type { Scope } from "./scope.js";
import type { Store } from "./store.js";
import type { Item, Name } from "./types.js";

/** `bytes` is about what storing `files` would take. */
export type Found = { files: [Name, Stats][]; others: [Name, Item][]; bytes: number };

/** The least that a file takes on a disk, so that very many small files are heavy too. */
export const BLOCK = 4096;

export const bytesOf = ({ size }: Stats): number => Math.max(size, BLOCK);

export const unsaved = (why: WhyUnsaved, stats?: Stats): Item => ({
  kind: "unsaved",
  why,
  ...(stats && { stamp: stampOf(stats) }),
});

/** One file that git cannot open would fail the whole snapshot. On Windows that is any that a program holds. */
function canOpen(path: string | Buffer): boolean {
  try {
    closeSync(openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
    return true;
  } catch {
    return false;
  }
}

/** Git passes over these in silence. */
const isRefused = (name: Name, stats: Stats): boolean =>
  /(^|\/)\.git$/i.test(name) || (stats.isSymbolicLink() && /(^|\/)\.gitmodules(\/|$)/i.test(name));

/** Why a file or a link stays out. A link holds only the name of what it leads to, so no rule is about it. */
export function whyLeftOut({ root }: Store, scope: Scope, name: Name, stats: Stats): WhyUnsaved | undefined {
  if (isRefused(name, stats)) return "unreadable";
  if (stats.isSymbolicLink()) return undefined;
  if (scope.isDenied(name)) return "denied";
  if (stats.size > scope.mostFileBytes) return "large";
  return canOpen(pathOf(root, name)) ? undefined : "unreadable";
}

export const canBeStored = (stats: Stats): boolean => stats.isFile() || stats.isSymbolicLink();

const only = (name: Name, item: Item): Found => ({ files: [], others: [[name, item]], bytes: 0 });

function add(to: Found, { files, others, bytes }: Found): void {
  for (const file of files) to.files.push(file);
  for (const other of others) to.others.push(other);
  to.bytes += bytes;
}

const SOURCE =
  /\.([cm]?[jt]sx?|py|ipynb|r|jl|rs|go|[ch](c|pp|xx)?|cu|cs|java|kt|scala|swift|rb|php|lua|pl|exs?|hs|ml|dart|zig|vue|svelte|sh)$/i;

/** The endings of which there is more than one snapshot copies. To copy a part of a data set would only fill the store. */
function dataEndings(all: readonly Found[], { mostNewBytes }: Scope): Set<string> {
  if (all.reduce((sum, { bytes }) => sum + bytes, 0) <= mostNewBytes) return new Set();
  const sums = new Map<string, number>();
  for (const [name, stats] of all.flatMap(({ files }) => files))
    sums.set(extname(name), (sums.get(extname(name)) ?? 0) + bytesOf(stats));
  return new Set([...sums].flatMap(([ending, sum]) => (sum > mostNewBytes && !SOURCE.test(ending) ? [ending] : [])));
}

/** The same, with these files left out as heavy. */
function without(found: Found, isLeftOut: (name: Name) => boolean): Found {
  const rest: Found = { files: [], others: [...found.others], bytes: 0 };
  for (const [name, stats] of found.files) {
    if (isLeftOut(name)) rest.others.push([name, unsaved("heavy", stats)]);
    else add(rest, { files: [[name, stats]], others: [], bytes: bytesOf(stats) });
  }
  return rest;
}

/** Every snapshot looks at each file that is left out on its own, so a larger folder is left out whole. */
const MOST_SORTED = 20_000;

/** A folder is heavy too once this many of its own folders are, so that a large data set is not listed to its end. */
const MOST_HEAVY_FOLDERS = 3;

const isHeavy = ({ others }: Found): boolean => others[0]?.[1].kind === "unsaved" && others[0][1].why === "heavy";

/** A group is a folder, by its name, or the files in one folder that have one ending. */
const isOfFiles = (group: string): boolean => group.includes("//");

/** `known` gives what was decided of a name before, if that still stands. */
export async function findNewcomers(
  store: Store,
  scope: Scope,
  names: Iterable<Name>,
  known: (name: Name) => Item | undefined,
): Promise<Found> {
  const { root } = store;

  function lookAtFile(name: Name, stats: Stats): Found {
    const why = whyLeftOut(store, scope, name, stats);
    return why ? only(name, unsaved(why, stats)) : { files: [[name, stats]], others: [], bytes: bytesOf(stats) };
  }

  /** Hands each file and folder to `take`, until that has had enough. */
  async function lookAt(all: Iterable<Name>, take: (found: Found, group: string) => boolean): Promise<void> {
    const folders = new Map<Name, Stats>();
    let wantsMore = true;
    await eachWithPauses(all, (name) => {
      const stats = wantsMore && lastPartOf(name) !== ".git" ? statOf(root, name) : undefined;
      if (!stats) return;
      const item = scope.own.has(name) ? unsaved("own") : known(name);
      if (item) take(only(name, item.kind === "unsaved" && stats.isFile() ? unsaved(item.why, stats) : item), name);
      else if (stats.isDirectory()) folders.set(name, stats);
      // A data set that lies beside source files has another ending.
      else if (canBeStored(stats)) wantsMore = take(lookAtFile(name, stats), `${parentOf(name)}//${extname(name)}`);
    });
    const remade = wantsMore ? await findRemade(store, [...folders.keys()]) : undefined;
    for (const [name, stats] of folders)
      wantsMore &&= take(remade?.has(name) ? only(name, unsaved("remade")) : await lookAtFolder(name, stats), name);
  }

  async function lookAtFolder(name: Name, stats: Stats): Promise<Found> {
    let parts: Name[];
    try {
      parts = readdirSync(pathOf(root, name), { encoding: "latin1" });
    } catch {
      return only(name, unsaved("unreadable"));
    }
    if (isRefused(name, stats)) return only(name, unsaved("unreadable"));
    const all = only(name, { kind: "folder", mode: modeOf(stats) });
    let heavyFolders = 0;
    // Data must not take with it the source that lies beside it.
    const hasSource = parts.length <= MOST_SORTED && parts.some((part) => SOURCE.test(part));
    const files: Found = { files: [], others: [], bytes: 0 };
    const fits = (): boolean => all.bytes <= scope.mostNewBytes && (hasSource || heavyFolders < MOST_HEAVY_FOLDERS);
    await lookAt(
      parts.map((part) => childOf(name, part)),
      (found, group) => {
        add(hasSource && isOfFiles(group) ? files : all, found);
        if (isHeavy(found)) heavyFolders++;
        return fits();
      },
    );
    const data = dataEndings([files], scope);
    add(all, data.size > 0 ? without(files, (each) => data.has(extname(each))) : files);
    return fits() ? all : only(name, unsaved("heavy"));
  }

  const groups = new Map<string, Found>();
  await lookAt(names, (found, key) => {
    const group = groups.get(key);
    if (group) add(group, found);
    else groups.set(key, found);
    return true;
  });

  const data = dataEndings([...groups.values()], scope);
  for (const [key, group] of data.size > 0 ? groups : []) {
    const rest = without(group, (name) => data.has(extname(name)));
    const isAllData = !isOfFiles(key) && rest.files.length === 0 && group.files.length > 0;
    groups.set(key, isAllData ? only(key, unsaved("heavy")) : rest);
  }

  // The smallest come first, since source is small and data is not.
  const chosen: Found = { files: [], others: [], bytes: 0 };
  for (const [key, group] of [...groups].sort(([, a], [, b]) => a.bytes - b.bytes)) {
    if (chosen.bytes + group.bytes <= scope.mostNewBytes) add(chosen, group);
    else add(chosen, isOfFiles(key) ? without(group, () => true) : only(key, unsaved("heavy")));
  }
  return chosen;
}
