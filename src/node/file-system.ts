import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, sep } from "node:path";
import { type EntryKind, type FileSystem, NO_LISTING, type OnShut, toFileSystem } from "../paths/environment.js";
import { listByKind } from "./listings.js";
import { readTextFile } from "./read-file.js";

/** What cannot be looked at counts as absent: the tool that is about to run could not open it either. */
function orAbsent<T>(look: (path: string) => T): (path: string, onShut?: OnShut) => T | undefined {
  return (path, onShut) => {
    try {
      return look(path);
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (syscall === "scandir" && code !== "ENOENT" && code !== "ENOTDIR") onShut?.(path);
      else if (code === "EACCES") onShut?.(dirname(path));
      return undefined;
    }
  };
}

function kindOf(path: string): EntryKind | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "directory" : "file");
}

/** Building a `Stats` costs several times the system call, and so does throwing. This does neither. */
function kindIfReal(path: string): "file" | "directory" | undefined {
  if (!existsSync(path) || realpathSync.native(path) !== path) return undefined;
  // Windows drops a final separator before it looks.
  const isDirectory = sep === "/" ? existsSync(`${path}/`) : kindOf(path) === "directory";
  return isDirectory ? "directory" : "file";
}

const list = orAbsent((directory) => readdirSync(directory));
const listing = orAbsent(listByKind);

/** The real disk, for an `Environment`. */
export const nodeFileSystem: FileSystem = toFileSystem({
  kind: orAbsent(kindOf),
  kindIfReal: orAbsent(kindIfReal),
  readLink: orAbsent((path) => readlinkSync(path)),
  // Only the native one gives the true letter case.
  realPath: orAbsent((path) => realpathSync.native(path)),
  list: (directory) => list(directory) ?? [],
  listByKind: (directory, onShut) => listing(directory, onShut) ?? NO_LISTING,
  read(path) {
    const contents = readTextFile(path);
    return contents?.unreadable === undefined ? contents?.text : undefined;
  },
});
