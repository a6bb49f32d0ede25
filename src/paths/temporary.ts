import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";

/** Programs use these whatever `TMPDIR` says. Git Bash has a `/tmp` too. */
const USUAL = ["/tmp", "/var/tmp", "/private/tmp"];

/** Whether the path lies below a temporary directory. The directory itself does not. */
export function isTemporary(disk: Disk, path: string): boolean {
  const own = disk.tmpDir === undefined ? [] : [disk.tmpDir, disk.resolve(disk.tmpDir).path];
  return [...own, ...USUAL].some((directory) => relativeWithin(path, directory, disk.platform));
}
