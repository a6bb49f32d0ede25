// The specification of matching, written to be obviously right. It shares nothing with the engine.
import type { MatchOptions } from "../../src/engine/wildcard.js";

export const ALL_OPTIONS: MatchOptions[] = [
  {},
  { caseInsensitive: true },
  { windowsSeparators: true },
  { caseInsensitive: true, windowsSeparators: true },
];

export function naiveLastMatch(
  patterns: string[],
  value: string,
  options: MatchOptions = {},
  below = Infinity,
): number {
  return patterns.findLastIndex((pattern, index) => index < below && naiveMatch(pattern, value, options));
}

export function naiveMatch(pattern: string, value: string, options: MatchOptions = {}): boolean {
  if (pattern.endsWith(" *") && matchesWhole(pattern.slice(0, -2), value, options)) return true;
  return matchesWhole(pattern, value, options);
}

function matchesWhole(pattern: string, value: string, options: MatchOptions): boolean {
  const characters = [...value];
  // fits[n]: the pattern so far matches the first n characters.
  let fits = [true, ...characters.map(() => false)];
  for (const token of pattern) {
    const before = fits;
    const first = before.indexOf(true);
    if (first < 0) return false;
    fits =
      token === "*"
        ? before.map((_, n) => n >= first)
        : [false, ...characters.map((next, n) => before[n] === true && (token === "?" || same(token, next, options)))];
  }
  return fits.at(-1) === true;
}

function same(left: string, right: string, options: MatchOptions): boolean {
  if (left === right) return true;
  if (options.windowsSeparators && "/\\".includes(left) && "/\\".includes(right)) return true;
  // The flags `iu` compare by simple case folding. The NUL keeps two lone surrogates apart.
  return options.caseInsensitive === true && /^(.)\0\1$/isu.test(`${left}\0${right}`);
}

/** Every string of up to `length` symbols. */
export function allStrings(symbols: string[], length: number): string[] {
  if (length === 0) return [""];
  const shorter = allStrings(symbols, length - 1);
  return ["", ...symbols.flatMap((symbol) => shorter.map((rest) => symbol + rest))];
}
