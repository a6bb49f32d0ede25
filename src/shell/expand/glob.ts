// Globs, against the disk.

import { flatMap } from "../../basics/lists.js";
import { expandHome, isAbsolute, joinPath } from "../../paths/syntax.js";
import { pathOf } from "../path-of.js";
import { DOTGLOB, GLOBSTAR, type GlobOptions, NOCASEGLOB, NULLGLOB, WIDEST } from "../state/glob-options.js";
import type { Span } from "../types.js";
import type { ExpansionConfig } from "./config.js";
import { CLOSE_BRACKET, GLOB_MARK, mark, OPEN_BRACKET, QUESTION, STAR, unmark } from "./marks.js";

/** Matches one character, or is a star. */
type Token = typeof STAR | ((char: string) => boolean);

const TOKEN = new RegExp(
  `${OPEN_BRACKET}[!^]?${CLOSE_BRACKET}?(?:${OPEN_BRACKET}:\\w+:${CLOSE_BRACKET}|[^${CLOSE_BRACKET}]){0,255}${CLOSE_BRACKET}|.`,
  "gsu",
);

function bracket(body: string): Token {
  // A named class depends on the locale. Matching too much only adds checks.
  if (body.includes("[:")) return () => true;
  const negated = /^[!^]/.test(body);
  const ranges = [...body.slice(negated ? 1 : 0).matchAll(/(.)(?:-(.))?/gsu)];
  return (char) => negated !== ranges.some(([, from = "", to = from]) => from <= char && char <= to);
}

function tokenize(segment: string): Token[] {
  return (segment.match(TOKEN) ?? []).map((token) => {
    if (token === STAR) return STAR;
    if (token === QUESTION) return () => true;
    if (token.length > 2) return bracket(unmark(token.slice(1, -1)));
    const plain = unmark(token);
    return (char) => char === plain;
  });
}

/** After a mismatch only the latest star takes one more character, so even `*a*a*a*b` cannot be slow. */
function matches(tokens: readonly Token[], name: string): boolean {
  const chars = [...name];
  let [next, star, resume] = [0, -1, 0];
  for (let at = 0; at < chars.length; ) {
    const token = tokens[next];
    if (token === STAR) [star, resume] = [next++, at];
    else if (token?.(chars[at] ?? "")) [next, at] = [next + 1, at + 1];
    else if (star < 0) return false;
    else [next, at] = [star + 1, ++resume];
  }
  return tokens.slice(next).every((token) => token === STAR);
}

/** For a marked pattern that is matched against text, where a slash and a leading dot are like any other character. */
export function patternMatcher(pattern: string): (text: string) => boolean {
  const tokens = tokenize(pattern);
  return (text) => matches(tokens, text);
}

/** The same for a pattern of our own, in which only `*` is special. */
export const starMatcher = (pattern: string): ((text: string) => boolean) =>
  patternMatcher(pattern.replaceAll("*", STAR));

/** The names that a marked word matches, or the word itself if none does. */
export function expandGlob(
  config: ExpansionConfig,
  word: string,
  directory: string,
  options: GlobOptions,
  span: Span,
): string[] {
  const { disk } = config;
  const onDisk = (path: string): string | undefined => {
    const absolute = pathOf(config, path || ".", directory);
    return isAbsolute(absolute, disk.platform) ? absolute : undefined;
  };
  const namesIn = (parent: string): readonly string[] => {
    config.budgets.spendOrStop("steps", 1, span);
    const absolute = onDisk(parent);
    if (absolute === undefined) return [];
    // The shell can list a folder whose name lost a byte in our decoding.
    if (absolute.includes("\ufffd") && disk.resolve(absolute).kind === "directory")
      config.budgets.reportLimit(span, "a glob in it looks into a folder whose name is not UTF-8");
    return disk.list(absolute);
  };
  const withDescendants = (parent: string): string[] => [
    parent,
    ...namesIn(parent)
      .filter((name) => name[0] !== "." || options & DOTGLOB)
      .filter((name) => disk.kind(joinPath(onDisk(parent) ?? "", name, disk.platform)) === "directory")
      .flatMap((name) => withDescendants(`${parent}${name}/`)),
  ];

  const segments = word.split(config.dialect === "bash" ? "/" : /[\\/]/);
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const ending = index < segments.length - 1 ? "/" : "";
    if (options & GLOBSTAR && segment === STAR + STAR) {
      found = found.flatMap(withDescendants);
      if (ending) continue;
    }
    if (!GLOB_MARK.test(segment)) {
      found = found.map((path) => path + unmark(segment) + ending);
      continue;
    }
    const fold = (text: string): string => (options & NOCASEGLOB ? text.toLowerCase() : text);
    const tokens = tokenize(fold(segment));
    const fits = (name: string): boolean =>
      (name[0] !== "." || segment[0] === "." || (options & DOTGLOB) !== 0) && matches(tokens, fold(name));
    found = flatMap(found, (parent) =>
      namesIn(parent)
        .filter(fits)
        .map((name) => parent + name + ending),
    );
  }
  if (!config.budgets.spend("words", found.length, span)) return [unmark(word)];
  if (!GLOB_MARK.test(segments.at(-1) ?? ""))
    found = found.filter((path) => disk.resolve(onDisk(path) ?? directory).kind);
  return found.length > 0 || options & NULLGLOB ? found.sort() : [unmark(word)];
}

/** The same for a PowerShell path, in which wildcards count whether they were quoted or not. */
export function expandWildcards(config: ExpansionConfig, path: string, directory: string, span: Span): string[] {
  const marked = expandHome(path.replace(/[*?[\]]/g, mark), config.disk.home, config.disk.platform);
  return GLOB_MARK.test(marked) ? expandGlob(config, marked, directory, WIDEST, span) : [unmark(marked)];
}
