import { normalizePath } from "../engine/path.js";
import { type EntryKind, type FileSystem, type Platform, toFileSystem } from "./environment.js";
import { absolutePath, baseName, isTidy, joinPath, parentPath, rootOf, splitPath } from "./syntax.js";

type Entry = { path: string; kind: EntryKind; target?: string; names: string[] };

const MOST_LINKS = 40;

/**
 * A pretend disk. The parents of every entry exist, and a name that ends in a separator is a directory. On win32 and
 * darwin it ignores letter case, as their usual disks do.
 */
export function memoryFileSystem(spec: {
  platform: Platform;
  files?: readonly string[];
  symlinks?: Record<string, string>;
}): FileSystem {
  const { platform } = spec;
  const entries = new Map<string, Entry>();
  const hasLinks = Object.keys(spec.symlinks ?? {}).length > 0;
  const keyOf = (path: string): string => (platform === "win32" || platform === "darwin" ? path.toUpperCase() : path);

  function add(path: string, kind: EntryKind): Entry {
    const known = entries.get(keyOf(path));
    if (known) return known.kind === "file" ? Object.assign(known, { kind }) : known;
    if (!rootOf(path, platform))
      throw new TypeError(`memoryFileSystem needs absolute ${platform} paths, not "${path}"`);
    const parent = parentPath(path, platform);
    const name = baseName(path, platform);
    const directory = parent === path ? undefined : add(parent, "directory");
    directory?.names.push(name);
    const entry = { path: directory ? joinPath(directory.path, name, platform) : path, kind, names: [] };
    entries.set(keyOf(path), entry);
    return entry;
  }

  function find(path: string, followLast: boolean, links = { left: MOST_LINKS }): Entry | undefined {
    // The fast path for a disk with no links, where a tidy path is its entry's key.
    if (!hasLinks && isTidy(path, platform)) return entries.get(keyOf(path));
    const root = rootOf(path, platform);
    const names = splitPath(path.slice(root.length), platform).filter((name) => name !== "" && name !== ".");
    let entry = entries.get(keyOf(normalizePath(root, platform)));
    for (const [index, name] of names.entries()) {
      if (entry?.kind !== "directory") return undefined;
      const directory = entry.path;
      entry = entries.get(keyOf(name === ".." ? parentPath(directory, platform) : joinPath(directory, name, platform)));
      if (entry?.target === undefined || (!followLast && index === names.length - 1)) continue;
      entry = links.left-- > 0 ? find(absolutePath(entry.target, directory, platform), true, links) : undefined;
    }
    return entry;
  }

  for (const [path, target] of Object.entries(spec.symlinks ?? {}))
    add(normalizePath(path, platform), "link").target = target;
  for (const path of spec.files ?? []) {
    add(normalizePath(path, platform), splitPath(path, platform).at(-1) === "" ? "directory" : "file");
  }
  return toFileSystem({
    kind: (path) => find(path, false)?.kind,
    kindIfReal(path) {
      const entry = isTidy(path, platform) ? find(path, false) : undefined;
      return entry?.path === path && entry.kind !== "link" ? entry.kind : undefined;
    },
    readLink: (path) => find(path, false)?.target,
    realPath: (path) => find(path, true)?.path,
    list: (path) => find(path, true)?.names ?? [],
    listByKind(path) {
      const directory = find(path, true);
      const named = (kind: EntryKind): string[] =>
        directory?.names.filter(
          (name) => entries.get(keyOf(joinPath(directory.path, name, platform)))?.kind === kind,
        ) ?? [];
      const names = directory?.names ?? [];
      return { text: names.join("/"), count: names.length, directories: named("directory"), links: named("link") };
    },
    // Its files have no contents. An ignore file is taken for empty, so it leaves nothing out and brings nothing back.
    read: () => undefined,
    readAsUtf8: () => "",
  });
}
