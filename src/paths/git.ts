// What git knows, as one decision sees it. src/node/git/ does the asking. A pretend disk has no git to ask.
import { once } from "../basics/once.js";
import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { accessOf, NO_LISTING, type Push, type TrackedFolder, type WorkTree } from "./environment.js";
import { absolutePath, baseName, isAbsolute, joinPath, parentPath, splitPath } from "./syntax.js";

/** Where a file such as a worktree's `.git` or `commondir` leads. */
export function pointerIn(disk: Disk, file: string): string | undefined {
  const text = disk
    .read(file)
    ?.replace(/^gitdir: /, "")
    .trim();
  return text ? disk.resolve(absolutePath(text, parentPath(file, disk.platform), disk.platform)).path : undefined;
}

/** The nearest work tree that holds a directory. */
export function repositoryOf(disk: Disk, directory: string): WorkTree | undefined {
  const { platform } = disk;
  for (let root = directory, below = ""; root !== below; [below, root] = [root, parentPath(root, platform)]) {
    const dotGit = joinPath(root, ".git", platform);
    const kind = disk.kind(dotGit);
    // Git passes over an empty folder of that name.
    if (kind === "directory" ? disk.list(dotGit).length > 0 : kind !== undefined)
      return { root, gitDirectory: (kind !== "directory" && pointerIn(disk, dotGit)) || dotGit };
  }
  return undefined;
}

/** Each takes an absolute path, and gives undefined where git cannot say. */
export type Git = {
  /** False on a pretend disk. */
  isReal: boolean;
  /** What the nearest repository tracks in a real directory. */
  tracked(directory: string): TrackedFolder | undefined;
  /** Whether git can show this very content, which is at a real path. For a folder: whether it tracks a file there. */
  holds(path: string, repository: WorkTree): boolean | undefined;
  /** Whether its settings make `git grep`, `diff` or `restore` go into submodules. */
  entersSubmodules(directory: string): boolean | undefined;
  /** Gives the values of a setting. The section and the last name of its key are in lower case. */
  settings(directory: string): ((key: string) => readonly string[]) | undefined;
  /** The branch that `HEAD` names. Undefined too if it names none. */
  currentBranch(directory: string): string | undefined;
  /** What `git push` or `git push REMOTE` would change. With `isAll`, as with `--all`. */
  push(directory: string, remote?: string, isAll?: boolean): Push | undefined;
};

export const NOTHING_TRACKED: TrackedFolder = { listing: NO_LISTING, folders: new Map(), idOf: () => undefined };

const loosely = (name: string): string => name.normalize().toLowerCase();

/** A disk that ignores letter case, or how accents are composed, may spell a folder otherwise than git does. */
const folderIn = ({ folders }: TrackedFolder, name: string): TrackedFolder =>
  folders.get(name) ?? [...folders].find(([other]) => loosely(other) === loosely(name))?.[1] ?? NOTHING_TRACKED;

function askThrough(disk: Disk): Git {
  const { platform, cwd, fs } = disk;
  const access = fs && accessOf(fs).git;
  const project = once(() => [cwd, repositoryOf(disk, disk.resolve(cwd).path)?.root ?? cwd]);
  const indexes = new Map<string, TrackedFolder | undefined>();

  function trackedIn(repository: WorkTree, directory: string): TrackedFolder | undefined {
    const { root } = repository;
    if (!indexes.has(root)) indexes.set(root, access?.tracked(repository, project()));
    const [top, relative] = [indexes.get(root), relativeWithin(directory, root, platform)];
    if (!top || relative === undefined) return undefined;
    return splitPath(relative, platform).filter(Boolean).reduce(folderIn, top);
  }

  /** An unknown path, or a share that is not in use, is no directory to the disk. So git is not sent there either. */
  const accessIn = (directory: string): typeof access =>
    isAbsolute(directory, platform) && disk.resolve(directory).kind === "directory" ? access : undefined;

  return {
    isReal: access !== undefined,
    tracked(directory) {
      const repository = access && repositoryOf(disk, directory);
      return repository && trackedIn(repository, directory);
    },
    holds(path, repository) {
      const isFolder = disk.kind(path) === "directory";
      const folder = trackedIn(repository, isFolder ? path : parentPath(path, platform));
      if (!folder) return undefined;
      if (isFolder) return folder.listing.count > 0;
      // The name alone is not enough: a confined command can add any name to the index, and would then find the file
      // unmasked in its next call. It cannot know the hash of what it has not read.
      const id = folder.idOf(baseName(path, platform));
      return id !== undefined && access?.hasContent(path, id);
    },
    entersSubmodules: (directory) => accessIn(directory)?.entersSubmodules(directory, project()),
    settings: (directory) => accessIn(directory)?.settings(directory, project()),
    currentBranch: (directory) => accessIn(directory)?.currentBranch(directory, project()),
    push: (directory, remote, isAll = false) => accessIn(directory)?.push(directory, project(), remote, isAll),
  };
}

const opened = new WeakMap<Disk, Git>();

/** What git tracks is asked once for each disk, and so once in a decision. */
export function gitOn(disk: Disk): Git {
  const git = opened.get(disk) ?? askThrough(disk);
  opened.set(disk, git);
  return git;
}
