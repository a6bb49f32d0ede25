// The files that one of Pi's tools may open for a path. Pi's versions read a path differently, and none exports its
// resolver, so every reading counts. Tests compare these with each version's own.

import { normalizePath } from "../../engine/path.js";
import { SAFE_DEVICES } from "../../paths/devices.js";
import type { Disk, Machine } from "../../paths/disk.js";
import type { Platform } from "../../paths/environment.js";
import { locate, type Place, textPlace } from "../../paths/place.js";
import { absolutePath, expandHome, fromDriveMount, isAbsolute, joinPath, separatorOf } from "../../paths/syntax.js";

export type Places = [Place, ...Place[]];

/** The fast path "no lookalikes": printable ASCII has none, unless it holds a `'`, a URL's `%` or the like of ` PM.`. */
const MAY_VARY = /[^ -~]|['%]| [ap]m\./i;

export const withPlainSpaces = (text: string): string => text.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");

/** What Pi made of a path first, up to 1.10. */
const tidied = (input: string): string => withPlainSpaces(input).replace(/^@/, "");

/** A name, and then the ways in which macOS spells it for a screenshot. */
function lookalikes(path: string): string[] {
  const decomposed = path.normalize("NFD");
  const curly = (text: string): string => text.replaceAll("'", "\u2019");
  return [path, path.replace(/ (?=[ap]m\.)/gi, "\u202f"), decomposed, curly(path), curly(decomposed)];
}

const isUrl = (path: string): boolean => path.startsWith("file://");

function fromFileUrl(url: string, platform: Platform): string {
  try {
    const { hostname, pathname } = new URL(url);
    const path = decodeURIComponent(pathname);
    if (platform !== "win32") return path;
    return hostname ? `//${hostname}${path}` : path.slice(1);
  } catch {
    // Pi fails on such a URL too, so any reading of it will do.
    return url.slice("file://".length);
  }
}

/** On Windows, `/c/x`, `/mnt/c/x` and `/cygdrive/c/x` as `C:\x`. */
function withDrive(path: string, platform: Platform): string {
  if (platform !== "win32" || path.includes("\\")) return path;
  return fromDriveMount(path.replace(/^\/(mnt|cygdrive)(?=\/)/i, "")) ?? path;
}

/** With a drive mount, a `~` or a URL written out. It may still be relative. */
function writtenOut(text: string, { platform, home }: Disk): string {
  if (text.startsWith("~")) return expandHome(text, home, platform);
  return isUrl(text) ? fromFileUrl(text, platform) : withDrive(text, platform);
}

/** Unlike the shell, Pi drops the name before a `..` without looking at the disk. */
const absoluteOf = (path: string, { cwd, platform }: Disk): string =>
  normalizePath(absolutePath(path, cwd, platform), platform);

export const absoluteToolPath = (text: string, disk: Disk): string => absoluteOf(writtenOut(text, disk), disk);

/** The file that a path names as it is written. */
export function writtenPlace(disk: Disk, typed: string): Place {
  const { platform, cwd } = disk;
  if (SAFE_DEVICES.includes(typed)) return textPlace(typed, false);
  const path = writtenOut(typed, disk);
  // A URL's query, fragment and escapes are no part of the file's name, so no allow may match on them.
  const place = locate(disk, absoluteOf(path, disk), isUrl(typed) ? undefined : typed);
  if (platform !== "win32" || !/[^\\/. ][. ]+[\\/]/.test(path)) return place;
  // Node keeps a folder's trailing dot or space, so `..\app.\x` is beside the project. Only denies see the plain name.
  const literal = normalizePath(isAbsolute(path, platform) ? path : joinPath(cwd, path, platform), platform);
  const spellings = place.spellings.map(({ text }) => ({ text, linked: Number.POSITIVE_INFINITY }));
  return { ...place, path: literal, outside: true, spellings: [...spellings, { text: literal, linked: 0 }] };
}

/** From Pi 1.11, all tools but `write` take the first lookalike that has an entry, even a dangling link. */
function newReading(disk: Disk, tool: string, input: string): string {
  if (tool === "write" || !MAY_VARY.test(input)) return input;
  const path = isUrl(input) ? fromFileUrl(input, disk.platform) : input;
  const tried = [...lookalikes(path), ...lookalikes(withPlainSpaces(path))];
  const found = tried.find((each) => disk.kind(absoluteToolPath(each, disk)));
  return found === undefined || found === path ? input : found;
}

/** Up to Pi 1.10, only `read` tries lookalikes. It varies the whole absolute path, and follows links. */
function oldReading(disk: Disk, tool: string, input: string): string {
  const typed = tidied(input);
  if (tool !== "read" || ![input, disk.cwd, disk.home].some((text) => MAY_VARY.test(text))) return typed;
  const absolute = absoluteToolPath(typed, disk);
  const found = lookalikes(absolute).find((each) => disk.resolve(each).kind);
  return found === undefined || found === absolute ? typed : found;
}

/** Pi 0.79 takes `/c/x` for `\c\x`. Hardly anybody has such a folder, so this counts only if the file is there. */
function unmountedReading(disk: Disk, input: string): string[] {
  const typed = tidied(input);
  if (withDrive(typed, disk.platform) === typed) return [];
  return lookalikes(absoluteOf(typed, disk)).filter((each) => disk.kind(each));
}

/** No look is taken at a Windows share, so anything may be there. */
const mayExist = (disk: Disk, { path, real }: Place): boolean =>
  real === undefined || path.startsWith("\\\\") || disk.kind(path) !== undefined;

function placesOf(disk: Disk, readings: readonly string[]): Places {
  const places = [...new Set(readings)].map((text) => writtenPlace(disk, text));
  return places.filter(({ path }, at) => places.findIndex((other) => other.path === path) === at) as Places;
}

/** The newest Pi's reading comes first. */
export function toolPlaces(disk: Disk, tool: string, input: string): Places {
  const readings = [newReading(disk, tool, input), oldReading(disk, tool, input), ...unmountedReading(disk, input)];
  const places = placesOf(disk, readings);
  if (places.length === 1 || tool === "write") return places;
  // Any other tool fails on a reading that names nothing, so that one is no reason to ask about a file that is there.
  const existing = places.filter((place) => mayExist(disk, place));
  return existing.length > 0 ? (existing as Places) : places;
}

/** A path given to a tool that is not Pi's own, which may tidy it in any of the usual ways. */
export function foreignPlaces(disk: Disk, input: string): Places {
  const unquoted = input.trim().replace(/^(["'])(.*)\1$/s, "$2");
  const path = expandHome(unquoted, disk.home, disk.platform);
  return placesOf(disk, [path, tidied(path)]);
}

/**
 * The path as one version of Pi reads it, respelled so that the others agree, as `./@types/a.ts` for `@types/a.ts`. Only
 * for a Unicode space is there no such spelling. `tidies` says that it is Pi 1.10 or older.
 */
export function plainToolPath(input: string, tidies: boolean, { cwd, platform }: Machine): string {
  const path = withDrive(tidies ? tidied(input) : input, platform);
  // With its spaces made plain, the project's own name would be another folder's.
  if (withPlainSpaces(cwd) !== cwd && path.startsWith(cwd + separatorOf(platform))) return `.${path.slice(cwd.length)}`;
  return path.startsWith("@") ? `./${path}` : path;
}
