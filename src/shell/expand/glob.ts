// Globs, against the disk.
import { isAbsolute, joinPath } from "../../paths/syntax.js";
import { type Context, pathOf, spend, spendOrStop } from "../context.js";
import type { Span } from "../types.js";
import { CLOSE_BRACKET, GLOB_MARK, OPEN_BRACKET, QUESTION, STAR, unmark } from "./marks.js";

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

/** Only the latest star is ever tried again, so no pattern is slow. */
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

/** The names that a marked word matches, or the word itself if none does. `wide`: dot files, any case, and `**`. */
export function expandGlob(context: Context, word: string, directory: string, wide: boolean, span: Span): string[] {
  const { disk } = context.analysis;
  const onDisk = (path: string): string | undefined => {
    const absolute = pathOf(context, path || ".", directory);
    return isAbsolute(absolute, disk.platform) ? absolute : undefined;
  };
  const namesIn = (parent: string): readonly string[] => {
    spendOrStop(context, "steps", 1, span);
    const absolute = onDisk(parent);
    return absolute === undefined ? [] : disk.list(absolute);
  };
  const withDescendants = (parent: string): string[] => [
    parent,
    ...namesIn(parent)
      .filter((name) => disk.kind(joinPath(onDisk(parent) ?? "", name, disk.platform)) === "directory")
      .flatMap((name) => withDescendants(`${parent}${name}/`)),
  ];

  const segments = word.split(context.dialect === "powershell" ? /[\\/]/ : "/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const ending = index < segments.length - 1 ? "/" : "";
    if (wide && segment === STAR + STAR) {
      found = found.flatMap(withDescendants);
      if (ending) continue;
    }
    if (!GLOB_MARK.test(segment)) {
      found = found.map((path) => path + unmark(segment) + ending);
      continue;
    }
    const tokens = tokenize(wide ? segment.toLowerCase() : segment);
    const fits = (name: string): boolean =>
      wide ? matches(tokens, name.toLowerCase()) : (name[0] !== "." || segment[0] === ".") && matches(tokens, name);
    found = found.flatMap((parent) =>
      namesIn(parent)
        .filter(fits)
        .map((name) => parent + name + ending),
    );
  }
  if (!spend(context, "words", found.length, span)) return [unmark(word)];
  if (!GLOB_MARK.test(segments.at(-1) ?? ""))
    found = found.filter((path) => disk.resolve(onDisk(path) ?? directory).kind);
  return found.length > 0 ? found.sort() : [unmark(word)];
}
