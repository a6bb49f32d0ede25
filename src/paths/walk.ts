// Walks a tree as a program would, in search of the entries that some rule could match.
//
// Few entries match a rule, so each name is first put to the search, which is fast. Only those that it wants are put to
// the program's own filters.
import type { Choice, Entry, Selection } from "../basics/selection.js";
import type { Disk } from "./disk.js";
import type { Listing } from "./environment.js";
import { type Ignores, ignoredState, ignoresAbove, trackedFiles, withIgnoresIn } from "./ignore-files.js";
import { locate, type Place } from "./place.js";
import { joinPath, separatorOf } from "./syntax.js";

export const MOST_ENTRIES = 500_000;

/** What is looked for in one directory. */
export type Search = {
  /** The names among the listing that may be wanted. */
  namesIn(listing: Listing): readonly string[];
  /** The search in a directory below, or undefined if nothing there can be wanted. */
  below(name: string): Search | undefined;
};

export type Tree = {
  root: Place;
  /** The root as the command names it. */
  typed: string;
  selection: Selection;
  /** The search in a directory that is not simply reached by its name: the root, the project, or where a link leads. */
  searchAt(directory: Place): Search | undefined;
};

type Folder = {
  /** As the command reaches it, perhaps through links. */
  path: string;
  real: string;
  relative: string;
  depth: number;
  search: Search;
  ignores: Ignores;
  /** The program has taken it, with all that it holds. */
  isTaken: boolean;
  parent: Folder | undefined;
};

const isInside = (folder: Folder | undefined, real: string): boolean =>
  folder !== undefined && (folder.real === real || isInside(folder.parent, real));

/** Calls `found` with each wanted entry that the program takes. Returns how many entries it saw; it stops past `limit`. */
export function walkTree(
  disk: Disk,
  tree: Tree,
  found: (path: string, entry: Entry) => void,
  limit = MOST_ENTRIES,
): number {
  const { root, typed, selection, searchAt } = tree;
  const { follows, maxDepth = Number.POSITIVE_INFINITY, takesBelow, onlyTracked } = selection;
  const { platform } = disk;
  const rootSearch = root.real !== undefined && root.isDirectory ? searchAt(root) : undefined;
  if (root.real === undefined || !rootSearch) return 0;
  const tracked = onlyTracked && trackedFiles(disk, root.real);
  if (onlyTracked === "or-nothing" && !tracked) return 0;
  const spared = selection.skipsTracked ? trackedFiles(disk, root.real) : undefined;
  const ignoreFiles = tracked ? [] : (selection.ignoreFiles ?? []);
  const project = disk.resolve(disk.cwd).path;
  const shownRoot = typed.endsWith("/") ? typed : `${typed}/`;

  const entryIn = ({ relative, depth }: Folder, name: string, kind: Entry["kind"]): Entry => ({
    name,
    relative: relative + name,
    shown: shownRoot + relative + name,
    kind,
    depth: depth + 1,
  });

  function passes(choice: Choice | undefined, { name, kind }: Entry, folder: Folder): boolean {
    if (choice === false) return false;
    const real = joinPath(folder.real, name, platform);
    if (kind !== "directory" && spared?.has(real)) return false;
    if (tracked) return kind === "directory" ? tracked.mayHaveBelow(real) : tracked.has(real);
    if (choice === "always") return true;
    const state =
      folder.ignores.rules.length > 0 ? ignoredState(disk, folder.ignores, real, kind === "directory") : undefined;
    return state ? state === "kept" : choice === "even-if-hidden" || !(selection.skipsHidden && name[0] === ".");
  }

  const isTaken = (entry: Entry, folder: Folder): boolean =>
    folder.isTaken || (entry.depth <= maxDepth && passes(selection.takes?.(entry), entry, folder));

  function enter(folder: Folder, name: string, real: string, search: Search | undefined): void {
    if (!search) return;
    const entry = entryIn(folder, name, "directory");
    const taken = folder.isTaken || (Boolean(takesBelow) && isTaken(entry, folder));
    if (!taken && (entry.depth >= maxDepth || !passes(selection.enters?.(entry), entry, folder))) return;
    const path = joinPath(folder.path, name, platform);
    const { relative, depth } = entry;
    pending.push({
      path,
      real,
      relative: `${relative}/`,
      depth,
      search,
      ignores: folder.ignores,
      isTaken: taken,
      parent: folder,
    });
  }

  /** A link may have any name, so what it leads to is always looked at. */
  function followLink(folder: Folder, name: string): void {
    const place = locate(disk, joinPath(folder.path, name, platform));
    if (place.isDirectory && place.real !== undefined) {
      if (follows === "all" && !isInside(folder, place.real)) enter(folder, name, place.real, searchAt(place));
      return;
    }
    const entry = entryIn(folder, name, follows === "all" ? "file" : "link");
    if (isTaken(entry, folder)) found(place.path, entry);
  }

  function visit(folder: Folder, listing: Listing): void {
    const { files, directories, links } = listing;
    if (ignoreFiles.length > 0) {
      const has = (name: string): boolean => files.includes(name) || links.includes(name) || directories.includes(name);
      folder.ignores = withIgnoresIn(disk, folder.ignores, folder.real, ignoreFiles, has);
    }
    for (const name of folder.search.namesIn(listing)) {
      const kind = directories.includes(name) ? "directory" : links.includes(name) ? "link" : "file";
      const entry = entryIn(folder, name, kind);
      if (!(kind === "link" && follows) && isTaken(entry, folder)) found(joinPath(folder.path, name, platform), entry);
    }
    for (const name of follows ? links : []) followLink(folder, name);
    const separator = folder.real.endsWith(separatorOf(platform)) ? "" : separatorOf(platform);
    for (const name of directories) {
      const real = folder.real + separator + name;
      // From here on, rules that are relative to the project apply as well.
      enter(
        folder,
        name,
        real,
        real === project ? searchAt(locate(disk, real)) : (folder.search.below(name) ?? toProject(real)),
      );
    }
  }

  /** The project may lie below a directory in which nothing else is wanted. */
  function toProject(real: string): Search | undefined {
    return project.startsWith(real + separatorOf(platform)) ? NOTHING : undefined;
  }

  const rootEntry: Entry = {
    name: typed.replace(/\/+$/, "").split("/").at(-1) ?? typed,
    relative: "",
    shown: typed,
    kind: "directory",
    depth: 0,
  };
  const isRootTaken = Boolean(takesBelow) && selection.takes !== undefined && selection.takes(rootEntry) !== false;
  const ignores = ignoresAbove(disk, root.real, ignoreFiles);
  const pending: Folder[] = [
    {
      path: root.path,
      real: root.real,
      relative: "",
      depth: 0,
      search: rootSearch,
      ignores,
      isTaken: isRootTaken,
      parent: undefined,
    },
  ];
  let seen = 0;
  for (let folder = pending.pop(); folder && seen <= limit; folder = pending.pop()) {
    const listing = disk.listByKind(folder.real);
    seen += listing.files.length + listing.directories.length + listing.links.length;
    visit(folder, listing);
  }
  return seen;
}

/** For a directory that is only on the way to another. */
export const NOTHING: Search = { namesIn: () => [], below: () => undefined };
