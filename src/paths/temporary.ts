import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { childPath } from "./syntax.js";

/** Programs use these whatever `TMPDIR` says. Git Bash has a `/tmp` too. */
const USUAL = ["/tmp", "/var/tmp", "/private/tmp"];

/** Whether the path lies below a temporary directory. The directory itself does not. */
export function isTemporary(disk: Disk, path: string): boolean {
  const own = disk.tmpDir === undefined ? [] : [disk.tmpDir, disk.resolve(disk.tmpDir).path];
  return [...own, ...USUAL].some((directory) => relativeWithin(path, directory, disk.platform));
}

/** The real paths of the temporary directories. */
export function temporaryDirectories(disk: Disk): string[] {
  const named = [temporaryDirectory(disk), ...(disk.platform === "win32" ? [] : USUAL)];
  return named.map((directory) => disk.resolve(directory).path);
}

/** The temporary directory, or the platform's usual one if the environment names none. */
export const temporaryDirectory = ({ tmpDir, home, platform }: Pick<Disk, "tmpDir" | "home" | "platform">): string =>
  tmpDir ?? (platform === "win32" ? childPath(home, "AppData/Local/Temp", platform) : "/tmp");
