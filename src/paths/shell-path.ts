// Paths in bash commands. On win32 that is Git Bash, which has a POSIX namespace beside the drives.

import { UNKNOWN } from "../basics/unknown.js";
import { normalizePath } from "../engine/path.js";
import { isShellDevice } from "./devices.js";
import type { Disk } from "./disk.js";
import type { Platform } from "./environment.js";
import { locate, type Place, physicalPath, textPlace } from "./place.js";
import { absolutePath, fromDriveMount, hasDotDot, isAbsolute, joinPath, splitPath, tidyPath } from "./syntax.js";

/**
 * Where a token points from the directory `base`. The result is absolute, starts with UNKNOWN, or on win32 is a
 * Git Bash path such as `/tmp/x`, whose place on the drives only Git Bash knows.
 */
export function shellPath(token: string, base: string, platform: Platform): string {
  if (token.startsWith(UNKNOWN)) return token;
  if (platform !== "win32" || isAbsolute(token, platform) || /^[a-z]:/i.test(token)) {
    return absolutePath(token, base, platform);
  }
  if (!token.startsWith("/") && !base.startsWith("/")) return absolutePath(token, base, platform);
  const posix = normalizePath(absolutePath(token.replaceAll("\\", "/"), base, "linux"), "linux");
  const mounted = fromDriveMount(token) ?? fromDriveMount(posix);
  return mounted === undefined ? posix : absolutePath(mounted, base, platform);
}

/** Takes a result of `shellPath`. `outside` is for a caller that knows more than the path tells. */
export function shellPlace(disk: Disk, path: string, typed?: string, outside?: boolean): Place {
  if (outside !== undefined) return { ...shellPlace(disk, path, typed), outside };
  const { platform } = disk;
  if (path.startsWith(UNKNOWN)) {
    // The unknown part may be the project, so the rest is matched as a relative path too.
    const rest = splitPath(path, platform).slice(1).join("/");
    if (rest === "") return textPlace(path, false);
    const tidy = normalizePath(rest, platform);
    return textPlace(path, hasDotDot(tidy, platform), tidy, joinPath(UNKNOWN, tidy, platform));
  }
  if (isShellDevice(path)) return textPlace(path, false);
  if (!isAbsolute(path, platform)) return textPlace(path, true);
  return locate(disk, physicalPath(disk, path), typed);
}

/** The directory that `cd` moves to. The shell drops the name before a `..`, unless that leads nowhere or it is told not to. */
export function shellDirectory(disk: Disk, path: string, physical: boolean): { path: string; exists: boolean } {
  const { platform } = disk;
  if (!isAbsolute(path, platform)) return { path, exists: false };
  const candidates = [physical ? disk.resolve(path).path : tidyPath(path, platform), physicalPath(disk, path)];
  const found = candidates.find((candidate) => disk.resolve(candidate).kind === "directory");
  return { path: found ?? tidyPath(path, platform), exists: found !== undefined };
}

/** A literal path's absolute spelling. */
export function absoluteSpelling(disk: Disk, path: string): string | undefined {
  return path.includes(UNKNOWN) || !isAbsolute(path, disk.platform) ? undefined : physicalPath(disk, path);
}
