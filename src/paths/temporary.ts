import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { childPath, isWithin } from "./syntax.js";

/** Programs use these whatever `TMPDIR` says. Git Bash has a `/tmp` too. */
const USUAL = ["/tmp", "/var/tmp", "/private/tmp"];

/** Whether the path lies below a temporary directory. The directory itself does not. */
export function isTemporary(disk: Disk, path: string): boolean {
  const own = disk.tmpDir === undefined ? [] : [disk.tmpDir, disk.resolve(disk.tmpDir).path];
  return [...own, ...USUAL].some((directory) => relativeWithin(path, directory, disk.platform));
}

/** Whether a real path is a temporary directory or lies in one, and not in a project or a home that is kept there. */
export function isScratch(disk: Disk, path: string): boolean {
  const { platform, home, cwd, worktrees = [] } = disk;
  const real = (each: string): string => disk.resolve(each).path;
  const isIn = (folder: string): boolean => isWithin(path, folder, platform);
  // On Windows the temporary directory is itself in the home directory.
  const isApart = (root: string): boolean => !isIn(real(home)) || isWithin(root, real(home), platform);
  return ![cwd, ...worktrees].map(real).some(isIn) && temporaryDirectories(disk).filter(isIn).some(isApart);
}

/** The real paths of the temporary directories. */
export function temporaryDirectories(disk: Disk): string[] {
  const named = [temporaryDirectory(disk), ...(disk.platform === "win32" ? [] : USUAL)];
  return named.map((directory) => disk.resolve(directory).path);
}

/** The temporary directory, or the platform's usual one if the environment names none. */
export const temporaryDirectory = ({ tmpDir, home, platform }: Pick<Disk, "tmpDir" | "home" | "platform">): string =>
  tmpDir ?? (platform === "win32" ? childPath(home, "AppData/Local/Temp", platform) : "/tmp");
