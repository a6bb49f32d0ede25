import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { codeOf } from "../basics/errors.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import {
  type EntryKind,
  type FileSystem,
  type Listing,
  NO_LISTING,
  namesOf,
  type OnShut,
  toFileSystem,
} from "../paths/environment.js";
import { realGit } from "./git/index.js";
import { listByKind } from "./listings.js";
import { readTextFile } from "./read-file.js";

/** What cannot be looked at counts as absent: the tool that is about to run could not open it either. */
function orAbsent<T>(look: (path: string) => T): (path: string, onShut?: OnShut) => T | undefined {
  return (path, onShut) => {
    try {
      return look(path);
    } catch (error) {
      if (codeOf(error) === "EACCES") onShut?.(dirname(path));
      return undefined;
    }
  };
}

/**
 * Whether the path may be there though we cannot name it: a byte that is not UTF-8 was lost in decoding, or it is
 * longer than the system takes. A program that walks gets there all the same.
 */
const cannotBeNamed = (path: string, code: string): boolean =>
  code === "ENAMETOOLONG" || (code === "ENOENT" && path.includes("\ufffd"));

/** Only its folder can tell of such a path. What may be a directory is taken for one, which is then shut. */
function kindByListing(path: string): EntryKind | undefined {
  try {
    const [listing, name] = [listByKind(dirname(path)), basename(path)];
    if (listing.directories.includes(name) || listing.links.includes(name)) return "directory";
    return namesOf(listing).includes(name) ? "file" : undefined;
  } catch (error) {
    return cannotBeNamed(dirname(path), codeOf(error)) ? "directory" : undefined;
  }
}

function kindOf(path: string): EntryKind | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: path.includes("\ufffd") });
    return stats && (stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "directory" : "file");
  } catch (error) {
    if (cannotBeNamed(path, codeOf(error))) return kindByListing(path);
    throw error;
  }
}

/** Building a `Stats` costs several times the system call, and so does throwing. This does neither. */
function kindIfReal(path: string): "file" | "directory" | undefined {
  if (!existsSync(path) || realpathSync.native(path) !== path) return undefined;
  // Windows drops a final separator before it looks.
  const isDirectory = sep === "/" ? existsSync(`${path}/`) : kindOf(path) === "directory";
  return isDirectory ? "directory" : "file";
}

const list = orAbsent((directory) => readdirSync(directory));
const readAsUtf8 = orAbsent((path) => {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= CONFIG_LIMITS.bytes ? readFileSync(path, "utf8") : undefined;
});

function listOrShut(directory: string, onShut?: OnShut): Listing {
  try {
    return listByKind(directory);
  } catch (error) {
    const { code = "", syscall } = error as NodeJS.ErrnoException;
    if (code === "EACCES" && syscall !== "scandir") onShut?.(dirname(directory));
    else if (cannotBeNamed(directory, code) || (code !== "ENOENT" && code !== "ENOTDIR")) onShut?.(directory);
    return NO_LISTING;
  }
}

/** The real disk, for an `Environment`. */
export const nodeFileSystem: FileSystem = toFileSystem({
  kind: orAbsent(kindOf),
  kindIfReal: orAbsent(kindIfReal),
  readLink: orAbsent((path) => readlinkSync(path)),
  // Only the native one gives the true letter case.
  realPath: orAbsent((path) => realpathSync.native(path)),
  list: (directory) => list(directory) ?? [],
  listByKind: listOrShut,
  read(path) {
    const contents = readTextFile(path);
    if (!contents || contents.unreadable !== undefined) return undefined;
    // Its program may know an encoding that we do not. A search of such text would find nothing, and pass it as harmless.
    return contents.text.slice(0, 2).includes("\0") ? undefined : contents.text;
  },
  readAsUtf8,
  git: realGit,
});
