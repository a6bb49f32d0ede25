// Wildcard matching. A match is of the whole value: `*` is any run of characters, `?` is one code point, and a final
// space and star are optional. assembly/program.ts is the place to start reading how.
import { expectString } from "./arguments.js";
import { CompiledSet, matchesOnce } from "./compiled-set.js";

/** Each option is an equivalence that applies to patterns and values alike. Both are off by default. */
export type MatchOptions = {
  /** Letters are equal under Unicode's simple case folding. */
  caseInsensitive?: boolean;
  /** `/` equals `\`. */
  windowsSeparators?: boolean;
};

export type WildcardSet = {
  /** The index of the last pattern that matches, or -1. */
  lastMatch(value: string): number;
  /** `lastMatch` for each value. */
  lastMatches(values: readonly string[]): Int32Array;
  /** Frees the set now rather than when it is collected. Using it afterwards throws. */
  dispose(): void;
};

export type Matcher = {
  /** The index of the last pattern that matches, among those strictly below `below`, or -1. */
  lastMatch(value: string, below?: number): number;
  /** False if no value that starts with `prefix` matches any pattern. */
  mayMatchAfter(prefix: string): boolean;
  dispose(): void;
};

// As in assembly/fold.ts.
const FOLD_CASE = 1;
const FOLD_SEPARATORS = 2;

export const foldsOf = (options: MatchOptions | undefined): number =>
  (options?.caseInsensitive ? FOLD_CASE : 0) | (options?.windowsSeparators ? FOLD_SEPARATORS : 0);

/** Compiles patterns into one automaton that finds the last of them to match a value. */
export function compileWildcardSet(patterns: readonly string[], options?: MatchOptions): WildcardSet {
  const set = new CompiledSet(patterns, foldsOf(options));
  return {
    lastMatch: (value) => set.lastMatch(value, set.count),
    lastMatches: (values) => set.lastMatches(values),
    dispose: () => set.dispose(),
  };
}

/** Compiles one pattern, to match against many values. */
export function compileWildcardPattern(
  pattern: string,
  options?: MatchOptions,
): { pattern: string; matches(value: string): boolean } {
  expectString(pattern, "pattern");
  const { lastMatch } = compileMatcher([pattern], options);
  return { pattern, matches: (value) => lastMatch(value) === 0 };
}

/** Whether the pattern matches the whole value. */
export function wildcardMatch(pattern: string, value: string, options?: MatchOptions): boolean {
  expectString(pattern, "pattern");
  return matchesOnce(pattern, value, foldsOf(options));
}

export function compileMatcher(patterns: readonly string[], options?: MatchOptions): Matcher {
  const set = new CompiledSet(patterns, foldsOf(options));
  return {
    lastMatch: (value, below = set.count) => set.lastMatch(value, Math.min(below, set.count)),
    mayMatchAfter: (prefix) => set.mayMatchAfter(prefix),
    dispose: () => set.dispose(),
  };
}
