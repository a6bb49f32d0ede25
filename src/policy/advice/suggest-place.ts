// How much around a file one approval should cover.
import { isPathWithinDirectory } from "../../engine/path.js";
import type { Disk } from "../../paths/disk.js";
import { repositoryOf } from "../../paths/git.js";
import { type Place, relativeToReal, shortenPath } from "../../paths/place.js";
import { joinPath, parentPath } from "../../paths/syntax.js";
import { temporaryDirectories } from "../../paths/temporary.js";
import { isLiteralPath } from "../rules/patterns.js";

export type Area = { pattern: string; kind: "folder" | "repository" | "temporary" };

export const allBelow = (directory: string, disk: Disk): string =>
  joinPath(shortenPath(directory, disk), "*", disk.platform);

const holds = (disk: Disk, directory: string, path: string): boolean =>
  [path, disk.resolve(path).path].some((each) => isPathWithinDirectory(each, directory, disk.platform));

const isRoot = ({ platform }: Disk, directory: string): boolean => parentPath(directory, platform) === directory;

export const holdsHomeOrIsRoot = (disk: Disk, directory: string): boolean =>
  isRoot(disk, directory) || holds(disk, directory, disk.home);

/** The nearest repository, worktree or temporary directory around a real directory. */
function placeAround(disk: Disk, start: string): Area | undefined {
  const { platform } = disk;
  const temporary = temporaryDirectories(disk);
  const repository = repositoryOf(disk, start);
  for (let directory = start; !isRoot(disk, directory); directory = parentPath(directory, platform)) {
    if (relativeToReal(disk, directory, disk.home) === "") return undefined;
    if (!isLiteralPath(directory)) continue;
    const pattern = allBelow(directory, disk);
    if (temporary.some((each) => isPathWithinDirectory(each, directory, platform) && each.length === directory.length))
      return { pattern, kind: "temporary" };
    if (directory === repository?.root && !holds(disk, directory, disk.home)) return { pattern, kind: "repository" };
  }
  return undefined;
}

/** A root, the home directory, the project and whatever holds the project are too much to give for one file. */
function folder(disk: Disk, directory: string): Area | undefined {
  const isWide = holdsHomeOrIsRoot(disk, directory) || holds(disk, directory, disk.cwd);
  return isWide || !isLiteralPath(directory) ? undefined : { pattern: allBelow(directory, disk), kind: "folder" };
}

/** What could be approved along with a file, widest first. */
export function areasAround(disk: Disk, { path, real, isDirectory, outside }: Place): Area[] {
  // Only Git Bash knows where its `/tmp` is.
  if (real === undefined) return outside && path.startsWith("/tmp/") ? [{ pattern: "/tmp/*", kind: "temporary" }] : [];
  const directory = isDirectory ? real : parentPath(real, disk.platform);
  return [outside ? placeAround(disk, directory) : undefined, folder(disk, directory)].filter(
    (area) => area !== undefined,
  );
}
