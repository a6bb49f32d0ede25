// Walks a tree as a program would, in search of the entries that some rule could match.
//
// Few entries match a rule, so each name is first put to the search, which is fast. Only those that it wants are put to
// the program's own filters.
import type { Choice, Entry, Selection } from "../basics/selection.js";
import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { type Listing, NO_NAMES, namesOf, type OnShut, type TrackedFolder } from "./environment.js";
import { gitOn, NOTHING_TRACKED, repositoryOf } from "./git.js";
import { type Ignores, ignoredState, ignoresAbove, type Reader, withIgnoresIn } from "./ignore-files.js";
import { locate, type Place } from "./place.js";
import { joinPath, separatorOf, splitPath } from "./syntax.js";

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
  /** Is told of each directory that the program would enter, and that we cannot list. */
  onShut?: OnShut;
};

type Folder = {
  /** As the command reaches it, perhaps through links. */
  path: string;
  real: string;
  relative: string;
  depth: number;
  search: Search;
  ignores: Ignores;
  /** What git tracks here, if that matters and git can say. */
  tracked: TrackedFolder | undefined;
  /** The program has taken it, with all that it holds. */
  isTaken: boolean;
  parent: Folder | undefined;
};

const isInside = (folder: Folder | undefined, real: string): boolean =>
  folder !== undefined && (folder.real === real || isInside(folder.parent, real));

type Found = (path: string, entry: Entry) => void;

/** A class, because the JIT keeps its methods from one walk to the next, and would compile closures again. */
class Walk {
  private readonly pending: Folder[] = [];
  private readonly selection: Selection;
  private readonly maxDepth: number;
  private readonly reader: Reader;
  private readonly separator: string;
  private readonly project: string;
  private readonly shownRoot: string;
  private entersSubmodules: boolean | undefined;

  /** With `isOfIndex` it walks what git tracks, and does not list the disk. Otherwise it passes over those files. */
  constructor(
    private readonly disk: Disk,
    private readonly tree: Tree,
    private readonly found: Found,
    private readonly isOfIndex: boolean,
  ) {
    this.selection = tree.selection;
    this.maxDepth = tree.selection.maxDepth ?? Number.POSITIVE_INFINITY;
    const { ignoreFiles = NO_NAMES, git } = tree.selection;
    this.reader = { names: isOfIndex ? NO_NAMES : ignoreFiles, isGit: git !== undefined };
    this.separator = separatorOf(disk.platform);
    this.project = disk.resolve(disk.cwd).path;
    this.shownRoot = tree.typed.endsWith("/") ? tree.typed : `${tree.typed}/`;
  }

  /** Returns how many entries it saw. */
  from(real: string, search: Search, tracked: TrackedFolder | undefined, limit: number): number {
    const { disk, tree, selection, pending } = this;
    const { root, typed } = tree;
    const name = typed.replace(/\/+$/, "").split("/").at(-1) ?? typed;
    const entry: Entry = { name, relative: "", shown: typed, kind: "directory", depth: 0 };
    const isTaken = Boolean(selection.takesBelow) && selection.takes !== undefined && selection.takes(entry) !== false;
    const ignores = ignoresAbove(disk, real, this.reader);
    pending.push({
      path: root.path,
      real,
      relative: "",
      depth: 0,
      search,
      ignores,
      tracked,
      isTaken,
      parent: undefined,
    });
    let seen = 0;
    while (seen <= limit && pending.length > 0) seen += this.visit(pending.pop() as Folder);
    return seen;
  }

  private visit(folder: Folder): number {
    const { real, tracked } = folder;
    const listing = this.isOfIndex && tracked ? tracked.listing : this.disk.listByKind(real, this.tree.onShut);
    if (this.reader.names.length > 0) this.readIgnoreFiles(folder, listing);
    const names = folder.search.namesIn(listing);
    if (names.length > 0) this.report(folder, listing, names);
    if (listing.links.length > 0 && this.selection.follows) this.followLinks(folder, listing);
    if (listing.directories.length > 0) this.enterAll(folder, listing);
    return listing.count;
  }

  private readIgnoreFiles(folder: Folder, listing: Listing): void {
    const has = (name: string): boolean => listing.text.includes(name) && namesOf(listing).includes(name);
    folder.ignores = withIgnoresIn(this.disk, folder.ignores, folder.real, this.reader, has);
  }

  private report(folder: Folder, { directories, links }: Listing, names: readonly string[]): void {
    for (const name of names) {
      const kind = directories.includes(name) ? "directory" : links.includes(name) ? "link" : "file";
      const entry = this.entryIn(folder, name, kind);
      if (!(kind === "link" && this.selection.follows) && this.isTaken(entry, folder))
        this.found(joinPath(folder.path, name, this.disk.platform), entry);
    }
  }

  /** A link may have any name, so what it leads to is always looked at. */
  private followLinks(folder: Folder, { links }: Listing): void {
    const followsAll = this.selection.follows === "all";
    for (const name of links) {
      const place = locate(this.disk, joinPath(folder.path, name, this.disk.platform));
      if (place.isDirectory && place.real !== undefined) {
        // The disk takes a link that it cannot name for a shut directory, but it may as well lead to a file.
        const isShut = !this.isOfIndex && this.disk.kind(place.path) === "directory";
        if (isShut) this.tree.onShut?.(place.path);
        else if (followsAll && !isInside(folder, place.real))
          this.enter(folder, name, place.real, this.tree.searchAt(place));
        continue;
      }
      const entry = this.entryIn(folder, name, followsAll ? "file" : "link");
      if (this.isTaken(entry, folder)) this.found(place.path, entry);
    }
  }

  private enterAll(folder: Folder, { directories }: Listing): void {
    const start = joinPath(folder.real, "", this.disk.platform);
    for (const name of directories) {
      const real = start + name;
      // From the project on, rules that are relative to it apply as well.
      const search = real === this.project ? this.tree.searchAt(locate(this.disk, real)) : folder.search.below(name);
      this.enter(folder, name, real, search ?? this.toProject(real));
    }
  }

  /** The project may lie below a directory in which nothing else is wanted. */
  private toProject(real: string): Search | undefined {
    return this.project.startsWith(real + this.separator) ? NOTHING : undefined;
  }

  private enter(folder: Folder, name: string, real: string, search: Search | undefined): void {
    if (!search) return;
    const { takesBelow, enters } = this.selection;
    const entry = this.entryIn(folder, name, "directory");
    const { relative, depth } = entry;
    const isTaken = folder.isTaken || (Boolean(takesBelow) && this.isTaken(entry, folder));
    if (!isTaken && (depth >= this.maxDepth || !this.passes(enters?.(entry), entry, folder))) return;
    const path = joinPath(folder.path, name, this.disk.platform);
    const { ignores } = folder;
    const tracked = folder.tracked && this.trackedBelow(folder.tracked, name, real, isTaken);
    this.pending.push({
      path,
      real,
      relative: `${relative}/`,
      depth,
      search,
      ignores,
      tracked,
      isTaken,
      parent: folder,
    });
  }

  private trackedBelow(
    { folders }: TrackedFolder,
    name: string,
    real: string,
    isTaken: boolean,
  ): TrackedFolder | undefined {
    // Another program is handed the folder's name, and finds all that is on the disk.
    if (isTaken && !folders.has(name)) return undefined;
    if (folders.has(name) || !this.isOfIndex) return folders.get(name);
    const git = gitOn(this.disk);
    this.entersSubmodules ??=
      this.selection.git?.entersSubmodules || (git.entersSubmodules(this.tree.root.path) ?? true);
    return this.entersSubmodules ? git.tracked(real) : NOTHING_TRACKED;
  }

  private entryIn({ relative, depth }: Folder, name: string, kind: Entry["kind"]): Entry {
    return { name, relative: relative + name, shown: this.shownRoot + relative + name, kind, depth: depth + 1 };
  }

  private isTaken(entry: Entry, folder: Folder): boolean {
    return (
      folder.isTaken || (entry.depth <= this.maxDepth && this.passes(this.selection.takes?.(entry), entry, folder))
    );
  }

  private passes(choice: Choice | undefined, { name, kind }: Entry, folder: Folder): boolean {
    if (choice === false) return false;
    const { disk } = this;
    const real = joinPath(folder.real, name, disk.platform);
    if (!this.isOfIndex && kind !== "directory" && folder.tracked?.idOf(name)) return false;
    if (choice === "always") return true;
    const state =
      folder.ignores.rules.length > 0 ? ignoredState(disk, folder.ignores, real, kind === "directory") : undefined;
    return state ? state === "kept" : choice === "even-if-hidden" || !(this.selection.skipsHidden && name[0] === ".");
  }
}

function fromTop(disk: Disk, tree: Tree): Tree {
  const { real } = tree.root;
  const top = real === undefined ? undefined : repositoryOf(disk, real)?.root;
  const below = real !== undefined && top !== undefined ? relativeWithin(real, top, disk.platform) : undefined;
  if (top === undefined || !below) return tree;
  return { ...tree, root: locate(disk, top), typed: "../".repeat(splitPath(below, disk.platform).length) };
}

/** Calls `found` with each wanted entry that the program takes. Returns how many entries it saw; it stops past `limit`. */
export function walkTree(disk: Disk, given: Tree, found: Found, limit = MOST_ENTRIES): number {
  const { git } = given.selection;
  const tree = git?.startsAtTop ? fromTop(disk, given) : given;
  const { real, isDirectory } = tree.root;
  const search = real !== undefined && isDirectory ? tree.searchAt(tree.root) : undefined;
  if (real === undefined || !search || (git?.namesNoPath && !gitOn(disk).isReal)) return 0;
  const tracked = git && gitOn(disk).tracked(real);
  const walk = (isOfIndex: boolean, left: number): number =>
    new Walk(disk, tree, found, isOfIndex).from(real, search, tracked, left);
  if (!git || git.takes === "untracked") return walk(false, limit);
  // Where git cannot say what it tracks, this walk takes all that is on the disk.
  const seen = walk(true, limit);
  return git.takes === "both" && tracked ? seen + walk(false, limit - seen) : seen;
}

/** For a directory that is only on the way to another. */
export const NOTHING: Search = { namesIn: () => NO_NAMES, below: () => undefined };
