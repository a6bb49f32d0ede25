// The few words that stand for everything a pattern matches.
//
// Take a filler: a character that no pattern holds. A pattern that matches a word with fillers in it also matches that
// word with anything in their place. So to find a value that one pattern matches and some others do not, it is enough
// to fill its wildcards with fillers. One for each `*` will do, unless the others count characters with `?`; then each
// `*` is tried at every length up to one more than their longest run of `?`.
import { type MatchOptions, wildcardMatch } from "../engine/wildcard.js";
import { withoutStandIns } from "../policy/rules/literal-wildcards.js";

export type Alphabet = { filler: string; longestRun: number };

/** Thrown by `spend` when an analysis has used up its steps. */
export class OutOfSteps extends Error {}

export type Spend = (steps: number) => void;

export function budget(steps: number): Spend {
  let left = steps;
  return (used) => {
    left -= used;
    if (left < 0) throw new OutOfSteps();
  };
}

export function alphabetOf(patterns: readonly string[]): Alphabet {
  const text = patterns.join("\n");
  // None of these is another case of anything but its own capital.
  let filler = [..."xzqjwy0123456789"].find((char) => !text.includes(char) && !text.includes(char.toUpperCase()));
  for (let code = 0x4e00; filler === undefined; code++) {
    if (!text.includes(String.fromCodePoint(code))) filler = String.fromCodePoint(code);
  }
  return { filler, longestRun: (text.match(/\?+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0) };
}

/** A final ` *` is optional, so such a pattern is two. In these, `*` is never doubled and has no such meaning. */
export function plainForms(pattern: string): string[] {
  return (pattern.endsWith(" *") ? [pattern.slice(0, -2), pattern] : [pattern]).map((form) =>
    form.replace(/\*{2,}/g, "*"),
  );
}

/** One short, readable value that the pattern matches. */
export const sampleOf = (pattern: string): string => pattern.replace(/ \*$/, "").replace(/\*+|\?/g, "x");

/** The words that stand for a plain form. The first has one filler for each wildcard. */
export function* wordsOf(form: string, { filler, longestRun }: Alphabet): Iterable<string> {
  const [first = "", ...pieces] = form.replaceAll("?", filler).split("*");
  const runs = longestRun === 0 ? [1] : [...Array.from({ length: longestRun + 1 }, (_, n) => n + 1), 0];
  const choices = pieces.map(() => 0);
  for (let turned = 0; turned >= 0; ) {
    const rest = pieces.map((piece, index) => filler.repeat(runs[choices[index] ?? 0] ?? 1) + piece);
    yield withoutStandIns(first + rest.join(""));
    turned = choices.findIndex((choice) => choice < runs.length - 1);
    if (turned >= 0) choices.fill(0, 0, turned)[turned] = (choices[turned] ?? 0) + 1;
  }
}

/** Plain forms that together match exactly what both `a` and `b` match. */
export function* intersect(a: string, b: string, fold: MatchOptions, spend: Spend): Iterable<string> {
  const [left, right] = [[...a], [...b]];
  const isSame = (x: string, y: string): boolean =>
    x === y || (Boolean(fold.caseInsensitive) && wildcardMatch(x, y, fold));
  const deadEnds = new Set<number>();

  function* from(i: number, j: number, built: string): Generator<string, boolean> {
    const [x, y] = [left[i], right[j]];
    if (x === undefined && y === undefined) {
      yield built;
      return true;
    }
    const key = i * (right.length + 1) + j;
    if (deadEnds.has(key)) return false;
    spend(1);
    let found = false;
    const take = (char: string): string => (char === "*" && built.endsWith("*") ? built : built + char);
    if (x === "*" || y === "*") {
      // A star ends here, or takes in what the other has next.
      const both = x === "*" && y === "*";
      if (x !== undefined) found = yield* from(i + 1, j, x === "*" && !both ? built : take(x));
      if (y !== undefined) found = (yield* from(i, j + 1, y === "*" && !both ? built : take(y))) || found;
    } else if (x !== undefined && y !== undefined && (x === "?" || y === "?" || isSame(x, y))) {
      found = yield* from(i + 1, j + 1, built + (x === "?" ? y : x));
    }
    if (!found) deadEnds.add(key);
    return found;
  }
  yield* from(0, 0, "");
}
