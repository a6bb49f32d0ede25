// Wildcard matching. A match is of the whole value: `*` is any run of characters, `?` is one code point, and a final
// space and star are optional. assembly/program.ts is the place to start reading how.
import { expectString, expectStrings } from "./arguments.js";
import { engine, MIN_INPUT_LENGTH, recover, writeText } from "./wasm.js";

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

const undisposed = new FinalizationRegistry<number>((address) => engine().freeSet(address));

/** The collector watches this and not the object that a caller gets, because a method may outlive that object. */
class CompiledSet {
  readonly count: number;
  private block: number;

  constructor(patterns: readonly string[], options: MatchOptions | undefined) {
    const checked = expectStrings(patterns, "patterns");
    this.count = checked.length;
    this.block = compile(checked, options);
    undisposed.register(this, this.block, this);
  }

  address(): number {
    if (this.block === 0) throw new Error("This wildcard set has been disposed of");
    return this.block;
  }

  dispose(): void {
    if (undisposed.unregister(this)) engine().freeSet(this.block);
    this.block = 0;
  }
}

/** Compiles patterns into one automaton that finds the last of them to match a value. */
export function compileWildcardSet(patterns: readonly string[], options?: MatchOptions): WildcardSet {
  const set = new CompiledSet(patterns, options);
  return {
    lastMatch: (value) => search(set.address(), value, set.count),
    lastMatches(values) {
      const checked = expectStrings(values, "values");
      return searchAll(set.address(), checked, set.count);
    },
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
  const address = compile([pattern], options);
  try {
    return search(address, value, 1) === 0;
  } finally {
    engine().freeSet(address);
  }
}

export function compileMatcher(patterns: readonly string[], options?: MatchOptions): Matcher {
  const set = new CompiledSet(patterns, options);
  return {
    lastMatch: (value, below = set.count) => search(set.address(), value, Math.min(below, set.count)),
    mayMatchAfter(prefix) {
      try {
        return engine().mayMatchPrefix(set.address(), writeText(prefix)) !== 0;
      } catch (error) {
        throw recover(error);
      }
    },
    dispose: () => set.dispose(),
  };
}

function compile(patterns: readonly string[], options: MatchOptions | undefined): number {
  const folds = foldsOf(options);
  const wasm = engine();
  try {
    wasm.beginSet(folds);
    for (const pattern of patterns) wasm.addPattern(writeText(pattern));
    return wasm.finishSet();
  } catch (error) {
    throw recover(error);
  }
}

function search(address: number, value: string, below: number): number {
  expectString(value, "value");
  try {
    return engine().lastMatch(address, 0, writeText(value), below);
  } catch (error) {
    throw recover(error);
  }
}

/** A copy into WASM costs much the same whatever its length, so neighbouring values cross together. */
function searchAll(address: number, values: string[], below: number): Int32Array {
  const matches = new Int32Array(values.length);
  const wasm = engine();
  try {
    for (let next = 0; next < values.length; ) {
      let joined = values[next] as string;
      let end = next + 1;
      while (end < values.length && joined.length + (values[end] as string).length < MIN_INPUT_LENGTH) {
        joined += values[end++];
      }
      // Only in ASCII does a value's length tell where the next one starts.
      const together = end - next > 1 && writeText(joined) >= 0;
      for (let offset = 0; next < end; next++) {
        const value = values[next] as string;
        matches[next] = wasm.lastMatch(address, offset, together ? value.length : writeText(value), below);
        if (together) offset += value.length;
      }
    }
  } catch (error) {
    throw recover(error);
  }
  return matches;
}
