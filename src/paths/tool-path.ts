// The file that one of Pi's tools will open. Pi does not export its resolver; a test compares this one with real Pi.

import { normalizePath } from "../engine/path.js";
import { SAFE_DEVICES } from "./devices.js";
import type { Disk } from "./disk.js";
import type { Platform } from "./environment.js";
import { locate, type Place, textPlace } from "./place.js";
import { absolutePath, expandHome, fromDriveMount, isAbsolute, joinPath } from "./syntax.js";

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

/** What `read` tries when a file is missing: the names that macOS gives to screenshots. */
function lookalikes(path: string): string[] {
  const decomposed = path.normalize("NFD");
  const curly = (text: string): string => text.replaceAll("'", "\u2019");
  return [path.replace(/ (?=[ap]m\.)/gi, "\u202f"), decomposed, curly(path), curly(decomposed)];
}

export function toolPlace(disk: Disk, tool: string, input: string): Place {
  const { platform, cwd, home } = disk;
  const typed = input.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  if (SAFE_DEVICES.includes(typed)) return textPlace(typed, false);
  let path = typed;
  if (platform === "win32" && !path.includes("\\"))
    path = fromDriveMount(path.replace(/^\/(mnt|cygdrive)(?=\/)/i, "")) ?? path;
  const isUrl = path.startsWith("file://");
  if (path.startsWith("~")) path = expandHome(path, home, platform);
  else if (isUrl) path = fromFileUrl(path, platform);
  // Unlike the shell, Pi drops the name before a `..` without looking at the disk.
  const absolute = normalizePath(absolutePath(path, cwd, platform), platform);
  if (tool === "read" && disk.resolve(absolute).kind === undefined) {
    const found = lookalikes(absolute).find((other) => disk.resolve(other).kind !== undefined);
    if (found !== undefined) return locate(disk, found);
  }
  // A URL's query, fragment and escapes are no part of the file's name, so no allow may match on them.
  const place = locate(disk, absolute, isUrl ? undefined : typed);
  if (platform !== "win32" || !/[^\\/. ][. ]+[\\/]/.test(path)) return place;
  // Node keeps a folder's trailing dot or space, so `..\app.\x` is beside the project. Only denies see the plain name.
  const literal = normalizePath(isAbsolute(path, platform) ? path : joinPath(cwd, path, platform), platform);
  const spellings = place.spellings.map(({ text }) => ({ text, linked: Number.POSITIVE_INFINITY }));
  return { ...place, path: literal, outside: true, spellings: [...spellings, { text: literal, linked: 0 }] };
}

/** A path given to a tool that is not Pi's own, which may tidy it in any of the usual ways. */
export function foreignPlace(disk: Disk, input: string): Place {
  const unquoted = input.trim().replace(/^(["'])(.*)\1$/s, "$2");
  return toolPlace(disk, "", expandHome(unquoted, disk.home, disk.platform));
}
