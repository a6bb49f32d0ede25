import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { type EntryKind, type FileSystem, toFileSystem } from "../paths/environment.js";

/** What cannot be looked at counts as absent: the tool that is about to run could not open it either. */
function orAbsent<T>(look: (path: string) => T): (path: string) => T | undefined {
  return (path) => {
    try {
      return look(path);
    } catch {
      return undefined;
    }
  };
}

function kindOf(path: string): EntryKind | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "directory" : "file");
}

const list = orAbsent((directory) => readdirSync(directory));

/** The real disk, for an `Environment`. */
export const nodeFileSystem: FileSystem = toFileSystem({
  kind: orAbsent(kindOf),
  readLink: orAbsent((path) => readlinkSync(path)),
  // Only the native one gives the true letter case.
  realPath: orAbsent((path) => realpathSync.native(path)),
  list: (directory) => list(directory) ?? [],
});
