// The platform's path language, as plain string operations. Normalising and containment are the engine's.
import { isPathWithinDirectory, normalizePath, relativeWithin } from "../engine/path.js";
import type { Platform } from "./environment.js";

/** An empty name, `.` or `..`. */
const UNTIDY = /\/\.{0,2}(?:\/|$)/;

/** The fast path for tidy paths: an absolute POSIX path that is normal already needs no trip to the engine. */
export const isTidy = (path: string, platform: Platform): boolean =>
  platform !== "win32" && path[0] === "/" && !UNTIDY.test(path);

const hasPrefix = (path: string, directory: string): boolean =>
  (path.length === directory.length || path[directory.length] === "/") && path.startsWith(directory);

/** As the engine's `normalizePath`. */
export const tidyPath = (path: string, platform: Platform): string =>
  isTidy(path, platform) ? path : normalizePath(path, platform);

/** Whether a path is a directory or lies under it. */
export const isWithin = (path: string, directory: string, platform: Platform): boolean =>
  isTidy(path, platform) && isTidy(directory, platform)
    ? hasPrefix(path, directory)
    : isPathWithinDirectory(path, directory, platform);

/** As the engine's `relativeWithin`. */
export function partBelow(path: string, directory: string, platform: Platform): string | undefined {
  if (!isTidy(path, platform) || !isTidy(directory, platform)) return relativeWithin(path, directory, platform);
  return hasPrefix(path, directory) ? path.slice(directory.length + 1) : undefined;
}

export const separatorOf = (platform: Platform): string => (platform === "win32" ? "\\" : "/");

export const splitPath = (path: string, platform: Platform): string[] =>
  path.split(platform === "win32" ? /[\\/]/ : "/");

/** `/`, `C:\` or `\\host\share\`; empty for a path that is not absolute. */
export function rootOf(path: string, platform: Platform): string {
  if (platform !== "win32") return path.startsWith("/") ? "/" : "";
  return /^([a-z]:[\\/]|[\\/]{2}[^\\/]+[\\/]+[^\\/]+[\\/]?)/i.exec(path)?.[0] ?? "";
}

export const isAbsolute = (path: string, platform: Platform): boolean => rootOf(path, platform) !== "";

/** Does not normalise, so that a `..` can still follow a link. */
export function joinPath(directory: string, rest: string, platform: Platform): string {
  const separator = separatorOf(platform);
  return directory.endsWith(separator) ? directory + rest : directory + separator + rest;
}

export const childPath = (directory: string, rest: string, platform: Platform): string =>
  tidyPath(joinPath(directory, rest, platform), platform);

export const parentPath = (path: string, platform: Platform): string => childPath(path, "..", platform);

export const baseName = (path: string, platform: Platform): string =>
  splitPath(path, platform).findLast((name) => name !== "") ?? "";

export const hasDotDot = (path: string, platform: Platform): boolean =>
  path.includes("..") && splitPath(path, platform).includes("..");

/** Windows opens the same file through `\\?\` or `\\localhost\C$`, a trailing dot or space, and the default stream. */
function plainWindowsPath(path: string): string {
  const unprefixed = path
    .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, "\\\\")
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, "")
    .replace(/^[\\/]{2}(?:localhost|127\.0\.0\.1)[\\/]([a-z])\$(?:[\\/]|$)/i, "$1:\\");
  const plainName = (name: string): string =>
    name.replace(/:(\$I30)?:\$(DATA|INDEX_ALLOCATION)$/i, "").replace(/(?<=[^. ])[. ]+$/, "");
  return splitPath(unprefixed, "win32").map(plainName).join("\\");
}

/** Where the operating system would look for `path`, from the directory `base`. Not normalised. */
export function absolutePath(path: string, base: string, platform: Platform): string {
  if (platform !== "win32") return path.startsWith("/") ? path : joinPath(base, path, platform);
  const plain = plainWindowsPath(path);
  if (isAbsolute(plain, platform)) return plain;
  if (plain.startsWith("\\")) return joinPath(rootOf(base, platform) || base, plain.slice(1), platform);
  const drive = /^[a-z]:/i.exec(plain)?.[0];
  if (drive === undefined) return joinPath(base, plain, platform);
  return joinPath(base.toUpperCase().startsWith(drive.toUpperCase()) ? base : drive, plain.slice(2), platform);
}

/** Git Bash's `/c/x` as `C:\x`. */
export function fromDriveMount(path: string): string | undefined {
  const drive = /^\/([a-z])(\/|$)/i.exec(path)?.[1];
  return drive && `${drive.toUpperCase()}:\\${path.slice(3)}`;
}

/** `name` matches the start of the text, and captures the separator after it. */
function expandLeading(name: RegExp, text: string, directory: string, platform: Platform): string {
  if (text[0] !== "~" && text[0] !== "$") return text;
  const match = name.exec(text);
  if (!match || (match[1] === "\\" && platform !== "win32")) return text;
  return match[1] ? directory.replace(/[\\/]$/, "") + text.slice(match[0].length - 1) : directory;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})([\\/]|$)/;
const TMPDIR = /^(?:\$TMPDIR|\$\{TMPDIR\})([\\/]|$)/;

/** Replaces a leading `~`, `$HOME` or `${HOME}`. */
export const expandHome = (text: string, home: string, platform: Platform): string =>
  expandLeading(HOME, text, home, platform);

/** Replaces a leading `$TMPDIR` or `${TMPDIR}`. */
export const expandTemporary = (text: string, directory: string, platform: Platform): string =>
  expandLeading(TMPDIR, text, directory, platform);
