// Wildcard matching. A match is of the whole value: `*` is any run of characters, `?` is one code point, and a final
// space and star are optional. assembly/program.ts is the place to start reading how.
import { expectString, expectStrings } from "./arguments.js";
import { engine, recover, write } from "./wasm.js";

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
  dispose(): void;
};

// As in assembly/fold.ts.
const FOLD_CASE = 1;
const FOLD_SEPARATORS = 2;

const undisposed = new FinalizationRegistry<number>((address) => engine().freeSet(address));

/** Compiles patterns into one automaton that finds the last of them to match a value. */
export function compileWildcardSet(patterns: readonly string[], options?: MatchOptions): WildcardSet {
  const { lastMatch, dispose } = compileMatcher(patterns, options);
  return {
    lastMatch: (value) => lastMatch(value),
    lastMatches(values) {
      const checked = expectStrings(values, "values");
      // A disposed set throws even when there is nothing to match.
      if (checked.length === 0) lastMatch("");
      const matches = new Int32Array(checked.length);
      checked.forEach((value, i) => {
        matches[i] = lastMatch(value);
      });
      return matches;
    },
    dispose,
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
  const address = compile([pattern], options);
  try {
    return search(address, value, 1) === 0;
  } finally {
    engine().freeSet(address);
  }
}

export function compileMatcher(patterns: readonly string[], options?: MatchOptions): Matcher {
  const checked = expectStrings(patterns, "patterns");
  const count = checked.length;
  // The collector watches this object and not the matcher, because a method may outlive the matcher it came from.
  const set = { address: compile(checked, options) };
  undisposed.register(set, set.address, set);
  return {
    lastMatch(value, below = count) {
      if (set.address === 0) throw new Error("This wildcard set has been disposed of");
      return search(set.address, value, Math.min(below, count));
    },
    dispose() {
      if (undisposed.unregister(set)) engine().freeSet(set.address);
      set.address = 0;
    },
  };
}

function compile(patterns: readonly string[], options: MatchOptions | undefined): number {
  const folds = (options?.caseInsensitive ? FOLD_CASE : 0) | (options?.windowsSeparators ? FOLD_SEPARATORS : 0);
  const wasm = engine();
  try {
    wasm.beginSet(folds);
    for (const pattern of patterns) wasm.addPattern(write(pattern));
    return wasm.finishSet();
  } catch (error) {
    throw recover(error);
  }
}

function search(address: number, value: string, below: number): number {
  expectString(value, "value");
  try {
    return engine().lastMatch(address, write(value), below);
  } catch (error) {
    throw recover(error);
  }
}
