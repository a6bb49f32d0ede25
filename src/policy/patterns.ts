// What a written pattern means on a surface and a machine.
import { isPathSurface, surfaceNamed } from "../config/surfaces.js";
import { normalizePath } from "../engine/path.js";
import type { MatchOptions } from "../engine/wildcard.js";
import type { Machine } from "../paths/disk.js";
import type { Platform } from "../paths/environment.js";
import { expandHome, expandTemporary, fromDriveMount, isAbsolute, joinPath, separatorOf } from "../paths/syntax.js";
import { temporaryDirectory } from "../paths/temporary.js";
import { hostPattern } from "./hosts.js";

export const isCatchAll = (pattern: string): boolean => pattern[0] === "*" && /^\*+$/.test(pattern);

export const hasWildcard = (pattern: string): boolean => /[*?]/.test(pattern);

/** The text before the first wildcard. */
export function leadingLiteral(pattern: string): string {
  const wildcard = pattern.search(/[*?]/);
  return wildcard < 0 ? pattern : pattern.slice(0, wildcard);
}

export function foldOf(surface: string, platform: Platform): MatchOptions {
  const { folds } = surfaceNamed(surface);
  if (folds === "always") return { caseInsensitive: true };
  return folds === "on-windows" && platform === "win32" ? { caseInsensitive: true, windowsSeparators: true } : {};
}

/** White space around and between a command's words means nothing, except inside quotes. */
function tidySpaces(pattern: string): string {
  if (!/^\s|\s$|\s\s|\t/.test(pattern)) return pattern;
  return pattern.trim().replace(/('[^']*'|"[^"]*")|[ \t]+/g, (_, quoted?: string) => quoted ?? " ");
}

function expandVariable(pattern: string, machine: Machine): string {
  if (pattern[0] !== "$") return pattern;
  const fromAgentDir = pattern.replace(/^\$PI_CODING_AGENT_DIR(?=[\\/]|$)/, () => machine.agentDir);
  return expandTemporary(fromAgentDir, temporaryDirectory(machine), machine.platform);
}

/** The home directory is written out. In a path, so are the variables that we know, `./`, `../` and Git Bash's `/c/`. */
export function expandPattern(pattern: string, surface: string, machine: Machine): string {
  const { platform, home, cwd } = machine;
  if (surfaceNamed(surface).matches === "command") return expandHome(tidySpaces(pattern), home, platform);
  if (surfaceNamed(surface).matches === "host") return hostPattern(pattern);
  if (!isPathSurface(surface)) return expandHome(pattern, home, platform);
  const expanded = expandHome(expandVariable(pattern, machine), home, platform);
  if (platform === "win32" && pattern[0] === "/") return fromDriveMount(pattern) ?? pattern;
  const isRelative = pattern[0] === "." && (platform === "win32" ? /^\.\.?[\\/]/ : /^\.\.?\//).test(pattern);
  if (!isRelative && expanded === pattern) return pattern;
  const anchored = isRelative ? joinPath(cwd, pattern, platform) : expanded;
  const literal = leadingLiteral(anchored);
  const cut = Math.max(literal.lastIndexOf("/"), literal.lastIndexOf(separatorOf(platform))) + 1;
  return joinPath(normalizePath(anchored.slice(0, cut), platform), anchored.slice(cut), platform);
}

/**
 * `expandPattern` for all the patterns of one surface. The fast path "as written": a command is left as it is unless it has
 * loose white space or starts with `~` or `$`, and a path unless it starts with one of those, a dot or, on Windows, a slash.
 */
export function patternExpander(surface: string, machine: Machine): (pattern: string) => string {
  const expand = (pattern: string): string => expandPattern(pattern, surface, machine);
  const { matches } = surfaceNamed(surface);
  if (matches === "command") return (pattern) => (/^[~$\s]|\s(?:\s|$)|\t/.test(pattern) ? expand(pattern) : pattern);
  if (matches !== "path") return expand;
  const isWindows = machine.platform === "win32";
  return (pattern) => {
    const first = pattern[0];
    return first === "~" || first === "$" || first === "." || (isWindows && first === "/") ? expand(pattern) : pattern;
  };
}

/** Makes a relative path pattern absolute. One that starts with `*` matches anywhere as it is. */
export function anchorPattern(pattern: string, machine: Machine): string {
  const isRelative = !/^[*~$/\\]/.test(pattern) && !isAbsolute(pattern, machine.platform);
  return isRelative ? expandPattern(`./${pattern}`, "path", machine) : pattern;
}
