import { UNKNOWN } from "../basics/unknown.js";
import type { Disk } from "../paths/disk.js";
import { shellPath } from "../paths/shell-path.js";
import { absolutePath } from "../paths/syntax.js";
import type { Dialect } from "./types.js";

/** Where an argument points from `directory`. On Windows `/c/x` is `C:\x` to Git Bash, but not to PowerShell. */
export function pathOf({ disk, dialect }: { disk: Disk; dialect: Dialect }, token: string, directory: string): string {
  const isNative = dialect !== "bash" && !token.startsWith(UNKNOWN);
  return isNative ? absolutePath(token, directory, disk.platform) : shellPath(token, directory, disk.platform);
}
