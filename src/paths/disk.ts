// The disk as one decision sees it. Answers are remembered for that decision only, so none can go stale.

import { UNKNOWN } from "../basics/unknown.js";
import { isPathWithinDirectory, normalizePath } from "../engine/path.js";
import {
  accessOf,
  type DiskAccess,
  type EntryKind,
  type Environment,
  NO_LISTING,
  type Platform,
} from "./environment.js";
import { absolutePath, childPath, isAbsolute, joinPath, rootOf, separatorOf, splitPath } from "./syntax.js";

/** An environment with its defaults filled in and its directories normalised. */
export type Machine = Environment & { agentDir: string };

export type Resolved = {
  /** With every link followed, dangling ones too. */
  path: string;
  kind: "file" | "directory" | undefined;
  /** How many characters of the given path follow its last link; undefined if it crosses none. */
  afterLink: number | undefined;
};

export type Disk = Pick<Machine, "platform" | "home" | "cwd" | "fs" | "tmpDir"> & {
  /** What `TMPDIR` is to a shell command. In the sandbox that is a folder of its own. */
  shellTmpDir: string | undefined;
  kind(path: string): EntryKind | undefined;
  list(directory: string): readonly string[];
  listByKind: DiskAccess["listByKind"];
  read: DiskAccess["read"];
  /** Takes an absolute path. As in the kernel, `..` is applied after the link before it. */
  resolve(path: string): Resolved;
};

const MOST_LINKS = 40;
const EMPTY: DiskAccess = {
  kind: () => undefined,
  kindIfReal: () => undefined,
  readLink: () => undefined,
  realPath: () => undefined,
  list: () => [],
  listByKind: () => NO_LISTING,
  read: () => undefined,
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

function followLinks(start: string, kindOf: Disk["kind"], access: DiskAccess, platform: Platform): Resolved {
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
  // Only these two have disks whose true letter case, or long name, can differ from what was typed.
  if ((platform === "win32" || platform === "darwin") && kindOf(existing))
    existing = access.realPath(existing) ?? existing;
  if (missing.length === 0) return { path: existing, kind, afterLink };
  return { path: joinPath(existing, missing.join(separator), platform), kind: undefined, afterLink };
}

export function openDisk(machine: Machine, shellTmpDir = machine.tmpDir): Disk {
  const { platform, home, cwd, fs, tmpDir } = machine;
  const access = fs ? accessOf(fs) : EMPTY;
  const kinds = new Map<string, EntryKind | undefined>();
  const resolved = new Map<string, Resolved>();

  // Merely looking at \\host\share logs in to that host, so only the shares already in use are looked at.
  const isOffLimits = (path: string): boolean =>
    path.includes(UNKNOWN) ||
    (platform === "win32" &&
      !/^[a-z]:/i.test(path) &&
      ![cwd, home].some((known) => isPathWithinDirectory(known, rootOf(path, platform), platform)));

  function lookUp(path: string): EntryKind | undefined {
    if (isOffLimits(path)) return undefined;
    const found = access.kind(path);
    if (found === "link" || found === "directory") return found;
    // A pretend disk need not list the way to the home and working directories.
    const leadsTo = (known: string): boolean =>
      path.length <= known.length && isPathWithinDirectory(known, path, platform);
    return leadsTo(cwd) || leadsTo(home) ? "directory" : found;
  }

  function kind(path: string): EntryKind | undefined {
    if (!kinds.has(path)) kinds.set(path, lookUp(path));
    return kinds.get(path);
  }

  function resolve(path: string): Resolved {
    let result = resolved.get(path);
    if (result) return result;
    const found = isOffLimits(path) ? undefined : access.kindIfReal(path);
    result = found ? { path, kind: found, afterLink: undefined } : followLinks(path, kind, access, platform);
    resolved.set(path, result);
    return result;
  }

  const list: Disk["list"] = (directory) => (isOffLimits(directory) ? [] : access.list(directory));
  const listByKind: Disk["listByKind"] = (directory) =>
    isOffLimits(directory) ? NO_LISTING : access.listByKind(directory);
  const read: Disk["read"] = (path) => (isOffLimits(path) ? undefined : access.read(path));
  return { platform, home, cwd, fs, tmpDir, shellTmpDir, kind, resolve, list, listByKind, read };
}
