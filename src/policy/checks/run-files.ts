// The files that Pi runs, as the disk has them now. Code there runs outside the gate, and could switch it off.

import type { RunFile } from "../../agents/pi/files.js";
import { localExtensions } from "../../agents/pi/local-extensions.js";
import { flatMap } from "../../basics/lists.js";
import { relativeWithin } from "../../engine/path.js";
import type { Disk } from "../../paths/disk.js";
import type { Platform } from "../../paths/environment.js";
import { baseName, childPath, isWithin, joinPath, parentPath, splitPath } from "../../paths/syntax.js";

/** A file or folder, and the folders in it that are not guarded. */
export type GuardedPath = { path: string; exempt?: readonly string[] };

/** The extension that holds the working directory, as a path below the folder that holds it. */
function workedIn(folder: string, cwd: string, extension: RegExp | undefined, platform: Platform): string | undefined {
  const rest = extension && relativeWithin(cwd, folder, platform);
  return rest ? extension.exec(splitPath(rest, platform).join("/"))?.[0] : undefined;
}

/** An extension is often a link to a checkout, which can be changed by its own path too. */
function linkedFrom(disk: Disk, folder: string, cwd: string): GuardedPath[] {
  const { platform } = disk;
  return flatMap(disk.listByKind(folder).links, (name) => {
    const { path, kind } = disk.resolve(joinPath(folder, name, platform));
    const isWorkedIn = kind === "file" ? parentPath(path, platform) === cwd : isWithin(cwd, path, platform);
    return isWorkedIn ? [] : [{ path }];
  });
}

function namedIn(disk: Disk, settingsFile: string, cwd: string): GuardedPath[] {
  const { platform } = disk;
  const { extensions, packages } = localExtensions(disk, settingsFile);
  return flatMap([...extensions, ...packages], (path) => {
    const { path: real, kind } = disk.resolve(path);
    // An `index.ts` stands for its folder. Any other file is an extension by itself, even at the top of the project.
    const isOwnIndex = parentPath(real, platform) === cwd && baseName(real, platform).startsWith("index.");
    if (isOwnIndex || isWithin(cwd, real, platform)) return [];
    return [{ path }, ...(kind === "directory" && extensions.includes(path) ? linkedFrom(disk, real, cwd) : [])];
  });
}

export function guardedRunFiles(disk: Disk, files: readonly RunFile[]): GuardedPath[] {
  const { platform } = disk;
  const cwd = disk.resolve(disk.cwd).path;
  return flatMap(files, ({ path, extension, followsLinks, namesMore }) => {
    const { path: real, kind } = disk.resolve(path);
    if (namesMore) return kind === "file" ? namedIn(disk, path, cwd) : [];
    if (kind !== "directory") return [{ path }];
    const own = workedIn(real, cwd, extension, platform) ?? workedIn(path, disk.cwd, extension, platform);
    const exempt = own === undefined ? [] : [path, real].map((folder) => childPath(folder, own, platform));
    return [{ path, exempt }, ...(followsLinks ? linkedFrom(disk, real, cwd) : [])];
  });
}
