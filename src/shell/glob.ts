// Globs, against the disk.
import { isAbsolute, joinPath } from "../paths/syntax.js";
import { type Frame, pathOf, spend, spendOrStop } from "./frame.js";
import { CLOSE_BRACKET, GLOB_MARK, OPEN_BRACKET, QUESTION, STAR, unmark } from "./marks.js";
import type { Span } from "./types.js";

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
export function expandGlob(frame: Frame, word: string, base: string, wide: boolean, span: Span): string[] {
  const { disk } = frame.reading;
  const onDisk = (path: string): string | undefined => {
    const absolute = pathOf(frame, path || ".", base);
    return isAbsolute(absolute, disk.platform) ? absolute : undefined;
  };
  const namesIn = (directory: string): readonly string[] => {
    spendOrStop(frame, "steps", 1, span);
    const absolute = onDisk(directory);
    return absolute === undefined ? [] : disk.list(absolute);
  };
  const withDescendants = (directory: string): string[] => [
    directory,
    ...namesIn(directory)
      .filter((name) => disk.kind(joinPath(onDisk(directory) ?? "", name, disk.platform)) === "directory")
      .flatMap((name) => withDescendants(`${directory}${name}/`)),
  ];

  const segments = word.split(frame.dialect === "powershell" ? /[\\/]/ : "/");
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
    found = found.flatMap((directory) =>
      namesIn(directory)
        .filter(fits)
        .map((name) => directory + name + ending),
    );
  }
  if (!spend(frame, "words", found.length, span)) return [unmark(word)];
  if (!GLOB_MARK.test(segments.at(-1) ?? "")) found = found.filter((path) => disk.resolve(onDisk(path) ?? base).kind);
  return found.length > 0 ? found.sort() : [unmark(word)];
}
