// The disk as one decision sees it. Answers are remembered for that decision only, so none can go stale.

import { UNKNOWN } from "../basics/unknown.js";
import { normalizePath } from "../engine/path.js";
import {
  accessOf,
  type DiskAccess,
  type EntryKind,
  type Environment,
  NO_LISTING,
  type OnShut,
  type Platform,
} from "./environment.js";
import {
  absolutePath,
  childPath,
  isAbsolute,
  isTidy,
  isWithin,
  joinPath,
  rootOf,
  separatorOf,
  splitPath,
} from "./syntax.js";

/** An environment with its defaults filled in and its directories normalised. */
export type Machine = Environment & {
  agentDir: string;
  /** Other agents' folders, by the agent's id, where a variable has moved them from the home directory. */
  agentFolders?: Readonly<Record<string, string | undefined>>;
  /** What `{repo}` stands for, from `worktreesOf`. A policy's machine has them as they were when it was compiled. */
  worktrees?: readonly string[] | undefined;
};

export type Resolved = {
  /** With every link followed, dangling ones too. */
  path: string;
  kind: "file" | "directory" | undefined;
  /** How many characters of the given path follow its last link; undefined if it crosses none. */
  afterLink: number | undefined;
};

export type Disk = Pick<Machine, "platform" | "home" | "cwd" | "fs" | "tmpDir" | "worktrees"> & {
  /** What `TMPDIR` is to a shell command. In the sandbox that is a folder of its own. */
  shellTmpDir: string | undefined;
  kind(path: string): EntryKind | undefined;
  list(directory: string): readonly string[];
  listByKind: DiskAccess["listByKind"];
  read: DiskAccess["read"];
  readAsUtf8: DiskAccess["readAsUtf8"];
  /** Takes an absolute path. As in the kernel, `..` is applied after the link before it. */
  resolve(path: string): Resolved;
};

const MOST_LINKS = 40;
/** How far up the parents of a path are tried, before it is resolved from its root. */
const MOST_PARENTS = 8;
const EMPTY_NAMES = /\/\.?(?=\/|$)/g;
const EMPTY: DiskAccess = {
  kind: () => undefined,
  kindIfReal: () => undefined,
  readLink: () => undefined,
  realPath: () => undefined,
  list: () => [],
  listByKind: () => NO_LISTING,
  read: () => undefined,
  readAsUtf8: () => undefined,
};

export function describeMachine(environment: Environment): Machine {
  const { platform } = environment;
  const directory = (name: "home" | "cwd" | "agentDir" | "tmpDir", path: unknown): string => {
    const plain = typeof path === "string" && isAbsolute(path, platform) ? absolutePath(path, "", platform) : undefined;
    if (plain) return normalizePath(plain, platform);
    throw new TypeError(`${name} must be an absolute ${platform} path, not ${JSON.stringify(path)}`);
  };
  const home = directory("home", environment.home);
  const agentDir = directory("agentDir", environment.agentDir ?? childPath(home, ".pi/agent", platform));
  const tmpDir = environment.tmpDir === undefined ? undefined : directory("tmpDir", environment.tmpDir);
  return { ...environment, home, agentDir, tmpDir, cwd: directory("cwd", environment.cwd) };
}

/** Only these two have disks whose true letter case, or long name, can differ from what was typed. */
const mayRespell = (platform: Platform): boolean => platform === "win32" || platform === "darwin";

/** The directory that a path's last name is in. Undefined at a root, and unless both names are plain. */
function plainParent(path: string, platform: Platform): string | undefined {
  const cut = path.lastIndexOf(separatorOf(platform));
  if (cut <= 0 || cut < rootOf(path, platform).length || path[cut - 1] === "/" || path[cut - 1] === "\\")
    return undefined;
  const name = path.slice(cut + 1);
  return name === "" || name === "." || name === ".." || name.includes("/") ? undefined : path.slice(0, cut);
}

/** The plain way to resolve a path: one name at a time, from its root. */
export function followLinks(start: string, kindOf: Disk["kind"], access: DiskAccess, platform: Platform): Resolved {
  const separator = separatorOf(platform);
  const namesOf = (path: string): string[] => splitPath(path.slice(rootOf(path, platform).length), platform).reverse();
  const given = namesOf(start);
  const fromLinks: string[] = [];
  const missing: string[] = [];
  let existing = normalizePath(rootOf(start, platform), platform);
  let kind: Resolved["kind"] = "directory";
  let afterLink: number | undefined;
  let links = 0;
  for (let name = given.pop(); name !== undefined; name = fromLinks.pop() ?? given.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (missing.pop() === undefined) [existing, kind] = [childPath(existing, "..", platform), "directory"];
      continue;
    }
    const next = joinPath(existing, name, platform);
    const found = missing.length === 0 ? kindOf(next) : undefined;
    const target = found === "link" && links++ < MOST_LINKS ? access.readLink(next) : undefined;
    if (target !== undefined) {
      const absolute = absolutePath(target, existing, platform);
      afterLink = given.reduce((length, rest) => length + rest.length + 1, 0);
      existing = normalizePath(rootOf(absolute, platform), platform);
      fromLinks.push(...namesOf(absolute));
    } else if (found === "file" || found === "directory") [existing, kind] = [next, found];
    else missing.push(name);
  }
  if (mayRespell(platform) && kindOf(existing)) existing = access.realPath(existing) ?? existing;
  if (missing.length === 0) return { path: existing, kind, afterLink };
  return { path: joinPath(existing, missing.join(separator), platform), kind: undefined, afterLink };
}

export function openDisk(machine: Machine, shellTmpDir = machine.tmpDir, onShut?: OnShut): Disk {
  const { platform, home, cwd, fs, tmpDir, worktrees } = machine;
  const access = fs ? accessOf(fs) : EMPTY;
  const kinds = new Map<string, EntryKind | undefined>();
  const resolved = new Map<string, Resolved>();

  // Merely looking at \\host\share logs in to that host, so only the shares already in use are looked at.
  const isOffLimits = (path: string): boolean =>
    path.includes(UNKNOWN) ||
    (platform === "win32" &&
      !/^[a-z]:/i.test(path) &&
      ![cwd, home].some((known) => isWithin(known, rootOf(path, platform), platform)));

  // A pretend disk need not list the way to the home and working directories.
  const leadsToKnown = (path: string): boolean =>
    [cwd, home].some((known) => path.length <= known.length && isWithin(known, path, platform));

  function lookUp(path: string): EntryKind | undefined {
    if (isOffLimits(path)) return undefined;
    const found = access.kind(path, onShut);
    if (found === "link" || found === "directory") return found;
    return leadsToKnown(path) ? "directory" : found;
  }

  function kind(path: string): EntryKind | undefined {
    const known = kinds.get(path);
    if (known !== undefined || kinds.has(path)) return known;
    const found = lookUp(path);
    kinds.set(path, found);
    return found;
  }

  /** The fast path for a path that is its own real path, which the disk can tell at once. Its parents are then real too. */
  function ifReal(path: string): Resolved | undefined {
    const found = isOffLimits(path) ? undefined : access.kindIfReal(path);
    if (!found) return undefined;
    for (let up = plainParent(path, platform); up && !resolved.has(up); up = plainParent(up, platform))
      resolved.set(up, { path: up, kind: "directory", afterLink: undefined });
    return { path, kind: found === "file" && !leadsToKnown(path) ? "file" : "directory", afterLink: undefined };
  }

  /** The fast path for `./a` and `a/`. Past a link the dots count, since `afterLink` measures the text. */
  function withoutDots(path: string, parentsLeft: number): Resolved | undefined {
    if (platform === "win32" || isTidy(path, platform)) return undefined;
    const short = path.replace(EMPTY_NAMES, "");
    if (short === path || short === "") return undefined;
    const result = resolve(short, parentsLeft);
    return result.afterLink === undefined ? result : followLinks(path, kind, access, platform);
  }

  /**
   * The fast path from a parent that is its own real path, to a name that is no link. The files of one call share their
   * parents, and below one that is missing there is nothing to look at.
   */
  function fromParent(path: string, parent: string, parentsLeft: number): Resolved | undefined {
    const above = resolve(parent, parentsLeft - 1);
    if (above.path !== parent || above.afterLink !== undefined) return undefined;
    const found = above.kind && kind(path);
    if (found === "link") return undefined;
    const real = found && mayRespell(platform) ? access.realPath(path) : undefined;
    return { path: real ?? path, kind: found, afterLink: undefined };
  }

  function byFastPath(path: string, parentsLeft: number): Resolved | undefined {
    const parent = parentsLeft > 0 ? plainParent(path, platform) : undefined;
    if (parent === undefined) return ifReal(path);
    // To tell that a path is real, the system looks at each of its names. That is wasted if we know all but a few.
    const isNear = resolved.has(parent) || resolved.has(plainParent(parent, platform) ?? parent);
    return (isNear ? undefined : ifReal(path)) ?? fromParent(path, parent, parentsLeft);
  }

  function resolve(path: string, parentsLeft: number): Resolved {
    const known = resolved.get(path);
    if (known) return known;
    const result =
      withoutDots(path, parentsLeft) ?? byFastPath(path, parentsLeft) ?? followLinks(path, kind, access, platform);
    resolved.set(path, result);
    return result;
  }

  const list: Disk["list"] = (directory) => (isOffLimits(directory) ? [] : access.list(directory));
  const listByKind: Disk["listByKind"] = (directory, alsoOnShut) => {
    if (isOffLimits(directory)) return NO_LISTING;
    return access.listByKind(directory, (shut) => {
      onShut?.(shut);
      alsoOnShut?.(shut);
    });
  };
  const read: Disk["read"] = (path) => (isOffLimits(path) ? undefined : access.read(path));
  return {
    platform,
    home,
    cwd,
    fs,
    tmpDir,
    worktrees,
    shellTmpDir,
    kind,
    resolve: (path) => resolve(path, MOST_PARENTS),
    list,
    listByKind,
    read,
    readAsUtf8: (path) => (isOffLimits(path) ? undefined : access.readAsUtf8(path)),
  };
}
