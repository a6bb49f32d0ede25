// The project's repository and its worktrees. Rules open these up, so no file in the project is taken at its word.
import type { Disk } from "./disk.js";
import type { WorkTree } from "./environment.js";
import { pointerIn, repositoryOf } from "./git.js";
import { baseName, childPath, isWithin, parentPath } from "./syntax.js";
import { temporaryDirectories } from "./temporary.js";

/** All the worktrees of a repository share its `commonDirectory`. */
export type Repository = WorkTree & { commonDirectory: string };

const SUBMODULE = /^(.*?)[\\/]\.git[\\/](worktrees[\\/][^\\/]+[\\/])?modules[\\/]/;

/** A pointer is believed only for a worktree that its repository points back to, or for a submodule. */
export function believed(disk: Disk, { root, gitDirectory }: WorkTree): Repository | undefined {
  const { platform } = disk;
  const at = (folder: string, name: string): string => childPath(folder, name, platform);
  if (!disk.kind(at(gitDirectory, "HEAD"))) return undefined;
  const own = { root, gitDirectory, commonDirectory: gitDirectory };
  if (gitDirectory === at(root, ".git")) return own;
  const entries = parentPath(gitDirectory, platform);
  const commonDirectory = parentPath(entries, platform);
  // Without the first two, a project could pass any folder above it off as git's.
  const isWorktree =
    baseName(entries, platform) === "worktrees" &&
    disk.kind(at(commonDirectory, "HEAD")) !== undefined &&
    pointerIn(disk, at(gitDirectory, "gitdir")) === at(root, ".git") &&
    pointerIn(disk, at(gitDirectory, "commondir")) === commonDirectory;
  if (isWorktree) return { root, gitDirectory, commonDirectory };
  const superproject = SUBMODULE.exec(gitDirectory)?.[1];
  return superproject !== undefined && isWithin(root, superproject, platform) ? own : undefined;
}

/** It holds the home directory, as a repository of dotfiles does, or is a root, or anybody could put a `.git` there. */
const isTooWide = (disk: Disk, folder: string): boolean =>
  parentPath(folder, disk.platform) === folder ||
  isWithin(disk.resolve(disk.home).path, folder, disk.platform) ||
  temporaryDirectories(disk).includes(folder);

/** Only the nearest counts, or to damage it would open up the one around it. */
export function projectRepository(disk: Disk): Repository | undefined {
  const found = repositoryOf(disk, disk.resolve(disk.cwd).path);
  return found && !isTooWide(disk, found.root) ? believed(disk, found) : undefined;
}

/** A bare repository has none. */
export function mainWorktree(disk: Disk, { root, gitDirectory, commonDirectory }: Repository): string | undefined {
  if (gitDirectory === commonDirectory) return root;
  const folder = parentPath(commonDirectory, disk.platform);
  return baseName(commonDirectory, disk.platform) === ".git" && !isTooWide(disk, folder) ? folder : undefined;
}

function linkedWorktrees(disk: Disk, { commonDirectory }: Repository): string[] {
  const { platform } = disk;
  const entries = childPath(commonDirectory, "worktrees", platform);
  if (disk.kind(entries) !== "directory") return [];
  return disk.listByKind(entries).directories.flatMap((name) => {
    const entry = childPath(entries, name, platform);
    const dotGit = pointerIn(disk, childPath(entry, "gitdir", platform));
    if (!dotGit || baseName(dotGit, platform) !== ".git" || pointerIn(disk, dotGit) !== entry) return [];
    const root = parentPath(dotGit, platform);
    return isTooWide(disk, root) ? [] : [root];
  });
}

/** What `{repo}` stands for: real paths, of which the first holds the project. */
export function worktreesOf(disk: Disk, repository: Repository | undefined): string[] {
  if (!repository) return [disk.resolve(disk.cwd).path].filter((project) => !isTooWide(disk, project));
  const { root } = repository;
  return [...new Set([root, mainWorktree(disk, repository) ?? root, ...linkedWorktrees(disk, repository).sort()])];
}

/** Whether a real path lies in a worktree other than the project's own. */
export function isInOtherWorktree({ worktrees = [], platform }: Disk, real: string): boolean {
  return worktrees.findIndex((root) => isWithin(real, root, platform)) > 0;
}

/** The folders of the repository where a session would find this project's settings, or their copy in a worktree. */
export function settingsFolders(disk: Disk): string[] {
  const { platform, worktrees = [] } = disk;
  const [own] = worktrees;
  const project = disk.resolve(disk.cwd).path;
  if (own === undefined || !isWithin(project, own, platform)) return [];
  const ways = [""];
  for (let folder = project; folder.length > own.length; folder = parentPath(folder, platform))
    ways.push(folder.slice(own.length));
  return worktrees.flatMap((root) => ways.map((way) => root + way)).filter((folder) => folder !== project);
}
