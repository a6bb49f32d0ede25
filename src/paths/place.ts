// A file that a call touches, with every spelling that a rule may match.

import { UNKNOWN } from "../basics/unknown.js";
import { normalizePath, relativeWithin } from "../engine/path.js";
import { isShellDevice, SAFE_DEVICES } from "./devices.js";
import type { Disk } from "./disk.js";
import { childPath, hasDotDot, isAbsolute, joinPath, partBelow, separatorOf, splitPath, tidyPath } from "./syntax.js";
import { temporaryDirectory } from "./temporary.js";

export type PathSpelling = {
  text: string;
  /** How much of the text leads through links. An allow counts only if its leading literal is at least this long. */
  linked: number;
  /** It is how the call named the file, and was not worked out from the real path. */
  isGiven?: boolean;
};

export type Place = {
  /** Normalised, and absolute where that is known. */
  path: string;
  /** With every link followed. Undefined for what is not on the disk: a device, a Git Bash or computed path. */
  real: string | undefined;
  isDirectory: boolean;
  outside: boolean;
  spellings: PathSpelling[];
};

export const isDevice = ({ path, real }: Place): boolean => real === undefined && isShellDevice(path);

/** A place that can only be matched as text. */
export function textPlace(path: string, outside: boolean, ...others: string[]): Place {
  const spellings = [path, ...others].map((text) => ({ text, linked: 0 }));
  return { path, real: undefined, isDirectory: false, outside, spellings };
}

/** A real path's part below `directory`. A prefix of a real path is real, so the disk is seldom asked. */
export function relativeToReal(disk: Disk, real: string, directory: string): string | undefined {
  return partBelow(real, directory, disk.platform) ?? partBelow(real, disk.resolve(directory).path, disk.platform);
}

/** `absolute` must be normalised. `typed` is the path as the call wrote it, if it means the same from the project. */
export function locate(disk: Disk, absolute: string, typed?: string): Place {
  const { platform, cwd, home } = disk;
  if (SAFE_DEVICES.includes(absolute)) return textPlace(absolute, false);
  const { path: real, kind, afterLink } = disk.resolve(absolute);
  const separator = separatorOf(platform);
  const spellings: PathSpelling[] = [];

  function add(text: string | undefined, isNamed: boolean): void {
    if (text === undefined || spellings.some((known) => known.text === (text || "."))) return;
    const linked = isNamed && afterLink !== undefined ? text.length - afterLink : 0;
    spellings.push({ text: text || ".", linked, isGiven: isNamed });
    if (kind === "directory" && text && !text.endsWith(separator))
      spellings.push({ text: text + separator, linked, isGiven: isNamed });
  }

  const inProject = relativeToReal(disk, real, cwd);
  add(real, false);
  add(inProject, false);
  // Rules name the project and the home directory as the user knows them, which may itself be through a link.
  if (inProject !== undefined && !real.startsWith(cwd)) add(childPath(cwd, inProject, platform), false);
  const inHome = real.startsWith(home) ? undefined : relativeToReal(disk, real, home);
  if (inHome !== undefined) add(childPath(home, inHome, platform), false);
  // So may the temporary directory, as on macOS. The usual file, in a project at home, is spared the look at the disk.
  if (inProject === undefined || !real.startsWith(home)) {
    const temporary = temporaryDirectory(disk);
    const inTemporary = real.startsWith(temporary) ? undefined : relativeToReal(disk, real, temporary);
    if (inTemporary !== undefined) add(childPath(temporary, inTemporary, platform), false);
  }
  if (absolute !== real) {
    add(absolute, true);
    add(relativeWithin(absolute, cwd, platform), true);
  }
  if (typed && !hasDotDot(typed, platform)) add(typed, true);
  return { path: absolute, real, isDirectory: kind === "directory", outside: inProject === undefined, spellings };
}

/** Normalises as the kernel would: where a `..` follows a link, dropping the name before it gives another file. */
export function physicalPath(disk: Disk, path: string): string {
  const { platform } = disk;
  const lexical = tidyPath(path, platform);
  if (!hasDotDot(path, platform) || !isAbsolute(path, platform)) return lexical;
  const names = splitPath(path, platform);
  const cut = names.lastIndexOf("..") + 1;
  const separator = separatorOf(platform);
  const head = names.slice(0, cut).join(separator);
  const realHead = disk.resolve(head).path;
  if (realHead === disk.resolve(normalizePath(head, platform)).path) return lexical;
  return normalizePath(joinPath(realHead, names.slice(cut).join(separator), platform), platform);
}

/** A path as people read it. */
export const showPath = (path: string): string => (path.includes(UNKNOWN) ? path.replaceAll(UNKNOWN, "…") : path);

/** With `~` for the home directory. */
export function shortenPath(path: string, { home, platform }: Pick<Disk, "home" | "platform">): string {
  const rest = isAbsolute(path, platform) ? relativeWithin(path, home, platform) : undefined;
  return rest === undefined ? path : rest === "" ? "~" : joinPath("~", rest, platform);
}
