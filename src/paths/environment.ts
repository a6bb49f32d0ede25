import type { Platform } from "../engine/path.js";

export type { Platform };

export type EntryKind = "file" | "directory" | "link";

/** What is in one directory. A name that is neither a directory nor a link is a file. */
export type Listing = {
  /** Every name, with `/` between them. One text is far cheaper to keep and to search than many. */
  text: string;
  count: number;
  directories: readonly string[];
  links: readonly string[];
};

/** V8 takes `[]` for a list of numbers, and compiles a walk anew each time that it meets another kind of list. */
export const NO_NAMES: readonly string[] = [""].slice(1);

export const NO_LISTING: Listing = { text: "", count: 0, directories: NO_NAMES, links: NO_NAMES };

export const namesOf = ({ text, count }: Listing): string[] => (count === 0 ? [] : text.split("/"));

/**
 * Is told of a directory that is there, but cannot be looked into. What it holds is unknown, though it counts as
 * absent.
 */
export type OnShut = (directory: string) => void;

/**
 * The files of a repository. In a linked worktree, and in a submodule, `.git` is a file that names the `gitDirectory`.
 */
export type WorkTree = { root: string; gitDirectory: string };

/** One folder of git's index. */
export type TrackedFolder = {
  /** Its files need not be on the disk. A directory that is not among `folders` is a submodule. */
  listing: Listing;
  folders: ReadonlyMap<string, TrackedFolder>;
  /** The hash of a file's content. Undefined if git does not track the name. */
  idOf(name: string): string | undefined;
};

/** `branches` are the remote's, without `refs/heads/`. They are those that git would try, though it may then refuse. */
export type Push = { remote: string; branches: readonly string[] };

/** Each gives undefined where git cannot say. No `git` is taken from the folders in `project`. git.ts explains them. */
export type GitAccess = {
  tracked(repository: WorkTree, project: readonly string[]): TrackedFolder | undefined;
  hasContent(path: string, id: string): boolean | undefined;
  entersSubmodules(directory: string, project: readonly string[]): boolean | undefined;
  settings(directory: string, project: readonly string[]): ((key: string) => readonly string[]) | undefined;
  currentBranch(directory: string, project: readonly string[]): string | undefined;
  push(directory: string, project: readonly string[], remote: string | undefined, isAll: boolean): Push | undefined;
};

/** What a decision may ask of a disk. Paths are absolute and normalised. No method throws. */
export type DiskAccess = {
  /** Does not follow a final link. */
  kind(path: string, onShut?: OnShut): EntryKind | undefined;
  /** The same, but only for a path that is its own real path. That is the usual case, and a disk can tell it fast. */
  kindIfReal(path: string): "file" | "directory" | undefined;
  readLink(path: string): string | undefined;
  /** With every link followed and in the true letter case, if it exists. */
  realPath(path: string): string | undefined;
  list(directory: string): readonly string[];
  /** Takes a real path. */
  listByKind(directory: string, onShut?: OnShut): Listing;
  /** The text of a regular file, in whichever encoding an editor saved it. */
  read(path: string): string | undefined;
  /** The same as a program sees it that knows only UTF-8, with any byte order mark. */
  readAsUtf8(path: string): string | undefined;
  git?: GitAccess | undefined;
};

declare const opaque: unique symbol;

/** Opaque: get one from `memoryFileSystem`, or from `pi-permit/node`. */
export type FileSystem = { readonly [opaque]: true };

export const toFileSystem = (access: DiskAccess): FileSystem => access as unknown as FileSystem;
export const accessOf = (fs: FileSystem): DiskAccess => fs as unknown as DiskAccess;

export type Environment = {
  platform: Platform;
  home: string;
  cwd: string;
  /** Without one the disk is empty, so links and globs are not followed. */
  fs?: FileSystem;
  /** Defaults to `<home>/.pi/agent`. */
  agentDir?: string;
  /** The temporary directory. */
  tmpDir?: string;
  /** The user's number, for `{uid}` in a path pattern. Windows has none. */
  uid?: number;
  /** The agent's install directory, which the read tools may always read. */
  piPackageDir?: string;
  /** The `node_modules` folder that holds the agent's packages, which the read tools may always read. */
  nodeModulesRoot?: string;
};
