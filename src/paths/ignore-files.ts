// What git and the searching programs leave out of a tree. A file that cannot be read leaves out nothing.
import ignore, { type Ignore } from "ignore";
import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { absolutePath, childPath, joinPath, parentPath } from "./syntax.js";

/** One ignore file. A later `rank` overrides an earlier one, wherever the two files are. */
type Rules = { directory: string; rank: number; patterns: Ignore };

/** The ignore files that apply in one directory, outermost first. */
export type Ignores = { rules: readonly Rules[]; isInRepository: boolean };

const NO_IGNORES: Ignores = { rules: [], isInRepository: false };

/** `has` says whether the directory holds an entry of that name. */
export function withIgnoresIn(
  disk: Disk,
  outer: Ignores,
  directory: string,
  names: readonly string[],
  has: (name: string) => boolean,
  trusted: (text: string) => string = (text) => text,
): Ignores {
  const isRepository = has(".git");
  const isInRepository = isRepository || outer.isInRepository;
  // A `.gitignore` counts only inside a repository, and not in another one that is nested in it.
  const kept = isRepository ? outer.rules.filter(({ rank }) => names[rank] !== ".gitignore") : outer.rules;
  const added = names.flatMap((name, rank) => {
    const text =
      has(name) && (isInRepository || name !== ".gitignore") && disk.read(joinPath(directory, name, disk.platform));
    return text
      ? [{ directory, rank, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(trusted(text)) }]
      : [];
  });
  return isRepository || added.length > 0 ? { rules: [...kept, ...added], isInRepository } : outer;
}

/** Started below an ignore file, as in `rg a ./src`, ripgrep misses that file's patterns that have a slash inside. */
const withoutPaths = (text: string): string => text.replace(/^(?!!|\*\*\/[^/\n]*\/?\s*$).*\/[^\s].*$/gm, "");

/** Those of the directories above a real path. */
export function ignoresAbove(disk: Disk, path: string, names: readonly string[]): Ignores {
  const parent = parentPath(path, disk.platform);
  if (parent === path || names.length === 0) return NO_IGNORES;
  const has = (name: string): boolean => disk.kind(joinPath(parent, name, disk.platform)) !== undefined;
  return withIgnoresIn(disk, ignoresAbove(disk, parent, names), parent, names, has, withoutPaths);
}

const slashed = (disk: Disk, path: string, directory: string): string | undefined => {
  const relative = relativeWithin(path, directory, disk.platform);
  return disk.platform === "win32" ? relative?.replaceAll("\\", "/") : relative;
};

/** `kept` is for what a `!` pattern names. */
export function ignoredState(
  disk: Disk,
  { rules }: Ignores,
  path: string,
  isDirectory: boolean,
): "ignored" | "kept" | undefined {
  for (const { directory, patterns } of rules.toSorted((a, b) => a.rank - b.rank).reverse()) {
    const relative = slashed(disk, path, directory);
    if (!relative) continue;
    // A program that was told to start in an ignored directory, as in `rg a build`, looks at what is in it.
    const parent = relative.slice(0, relative.lastIndexOf("/") + 1);
    if (parent && patterns.ignores(parent)) continue;
    const { ignored, unignored } = patterns.test(isDirectory ? `${relative}/` : relative);
    if (ignored || unignored) return ignored ? "ignored" : "kept";
  }
  return undefined;
}

/** In a worktree, `.git` is a file. Git passes over an empty folder of that name, such as the sandbox's placeholder. */
export function isRepositoryRoot(disk: Disk, directory: string): boolean {
  const dotGit = joinPath(directory, ".git", disk.platform);
  const kind = disk.kind(dotGit);
  return kind === "directory" ? disk.list(dotGit).length > 0 : kind !== undefined;
}

export type Tracked = { has(path: string): boolean; mayHaveBelow(directory: string): boolean };

export type GitIndex = { root: string; indexFile: string };

/** The repository that holds a folder, and where its index would be. */
export function findIndex(disk: Disk, start: string): GitIndex | undefined {
  const { platform } = disk;
  let root = start;
  while (!isRepositoryRoot(disk, root)) {
    if (parentPath(root, platform) === root) return undefined;
    root = parentPath(root, platform);
  }
  const dotGit = joinPath(root, ".git", platform);
  // In a worktree, `.git` is a file that names the real directory.
  const pointer = /^gitdir: (.*)/.exec(disk.read(dotGit) ?? "")?.[1];
  return { root, indexFile: childPath(pointer ? absolutePath(pointer, root, platform) : dotGit, "index", platform) };
}

/** Git's index holds each tracked path as plain text, except in its version 4. Undefined if it cannot tell. */
export function trackedFiles(disk: Disk, start: string): Tracked | undefined {
  const found = findIndex(disk, start);
  if (!found) return undefined;
  const { root, indexFile } = found;
  const index = disk.read(indexFile);
  if (!index?.startsWith("DIRC") || index.charCodeAt(7) > 3) return undefined;
  // A name follows its length, or a zero. That tells `.env` from `prod.env`, unless the length is lost in decoding.
  const hasName = (name: string): boolean =>
    /^[ -~]{1,127}$/.test(name)
      ? [name.length, 0].some((before) => index.includes(`${String.fromCharCode(before)}${name}\0`))
      : index.includes(`${name}\0`);
  return {
    has: (path) => hasName(slashed(disk, path, root) ?? path),
    mayHaveBelow: (directory) => index.includes(`${slashed(disk, directory, root)}/`),
  };
}
