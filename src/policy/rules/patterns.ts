// What a written pattern means on a surface and a machine.
import { fillPlaceholders, namesRepository, placeholdersIn, withoutPlaceholders } from "../../config/placeholders.js";
import { isPathSurface, surfaceNamed } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import { normalizePath } from "../../engine/path.js";
import type { MatchOptions } from "../../engine/wildcard.js";
import type { Machine } from "../../paths/disk.js";
import type { Platform } from "../../paths/environment.js";
import { expandHome, expandTemporary, fromDriveMount, isAbsolute, joinPath, separatorOf } from "../../paths/syntax.js";
import { temporaryDirectory } from "../../paths/temporary.js";
import { hostPattern } from "../access/hosts.js";
import { withLiteralDirectories, withoutStandIns } from "./literal-wildcards.js";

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

/** Writes out the start of `text`: the home directory, the variables that we know, `./`, `../` and Git Bash's `/c/`. */
function expandStart(text: string, machine: Machine, isFilled = false): string {
  const { platform, home, cwd } = machine;
  const expanded = expandHome(expandVariable(text, machine), home, platform);
  if (platform === "win32" && text[0] === "/") return fromDriveMount(text) ?? text;
  const isRelative = text[0] === "." && (platform === "win32" ? /^\.\.?[\\/]/ : /^\.\.?\//).test(text);
  if (!isRelative && expanded === text && !(isFilled && isAbsolute(text, platform))) return text;
  const anchored = isRelative ? joinPath(cwd, text, platform) : expanded;
  const literal = leadingLiteral(anchored);
  const cut = Math.max(literal.lastIndexOf("/"), literal.lastIndexOf(separatorOf(platform))) + 1;
  return joinPath(normalizePath(anchored.slice(0, cut), platform), anchored.slice(cut), platform);
}

/**
 * A path pattern as it is matched, which may hold stand-ins. Where a placeholder has no value, an ask or a deny holds for
 * any value, and an allow for none.
 */
export function pathPattern(pattern: string, machine: Machine, action: Action = "allow"): string {
  const literal = withLiteralDirectories(machine);
  const filled = fillPlaceholders(pattern, literal, action === "allow" ? undefined : "*");
  return expandStart(filled, literal, filled !== pattern);
}

/** The machines on which a path pattern is read: one for each worktree if it has `{repo}`. */
export function readingsOf(pattern: string, machine: Machine): Machine[] {
  const { worktrees = [] } = machine;
  if (worktrees.length < 2 || !namesRepository(pattern)) return [machine];
  return worktrees.map((root) => ({ ...machine, worktrees: [root] }));
}

/** The path of an exact approval, in which `{uid}` is a name like any other. */
export const expandExactPath = (path: string, machine: Machine): string =>
  withoutStandIns(expandStart(path, withLiteralDirectories(machine)));

/** The home directory is written out. In a path, so is all that `pathPattern` knows, but with no stand-ins. */
export function expandPattern(pattern: string, surface: string, machine: Machine): string {
  const { platform, home } = machine;
  if (surfaceNamed(surface).matches === "command") return expandHome(tidySpaces(pattern), home, platform);
  if (surfaceNamed(surface).matches === "host") return hostPattern(pattern);
  return isPathSurface(surface) ? withoutStandIns(pathPattern(pattern, machine)) : expandHome(pattern, home, platform);
}

/** A pattern as its table matches it. */
export const matchedAs = (pattern: string, surface: string, machine: Machine, action?: Action): string =>
  isPathSurface(surface) ? pathPattern(pattern, machine, action) : expandPattern(pattern, surface, machine);

/** Makes a relative path pattern absolute. One that starts with `*` matches anywhere as it is. */
export function anchorPattern(pattern: string, machine: Machine): string {
  if (namesRepository(pattern) && pattern.startsWith("{repo}")) return pattern;
  const filled = fillPlaceholders(pattern, machine);
  if (!/^[*~$/\\]/.test(filled) && !isAbsolute(filled, machine.platform))
    return expandPattern(`./${pattern}`, "path", machine);
  return filled === pattern ? pattern : expandPattern(pattern, "path", machine);
}

/** The narrowest pattern that matches this very text. A rule cannot say that a `*` is literal, but `?` matches one. */
export const patternFor = (text: string, surface: string): string =>
  (isPathSurface(surface) ? withoutPlaceholders(text) : text).replaceAll("*", "?");

/** Whether a pattern made of this path would match it alone. */
export const isLiteralPath = (path: string): boolean => !hasWildcard(path) && placeholdersIn(path).length === 0;
