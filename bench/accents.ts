// `lastMatch` on paths that have one letter outside ASCII, beside the same paths without it, at 100 rules. The letter
// ends the last folder's name, where the ASCII path has an x. Both take turns over several rule sets.
import { compileWildcardSet, type WildcardSet } from "../src/index.js";
import { mean, median } from "./statistics.js";
import { flatten, inWindowsStyle, workload } from "./workloads.js";

export type Accents = { letter: string; fold: boolean; asciiNs: number; otherNs: number };

/** V8 keeps a string with the first in one byte for each character, and one with the second in two. */
const LETTERS = ["é", "ж"];
const [RULES, SETS, ROUNDS, VALUES] = [100, 5, 9, 5000];

function time(set: WildcardSet, values: string[]): number {
  const start = performance.now();
  for (const value of values) set.lastMatch(value);
  return ((performance.now() - start) * 1e6) / values.length;
}

function measure(letter: string, fold: boolean): Accents {
  const sets = Array.from({ length: SETS }, (_, seed) => {
    const plain = workload("paths", RULES, seed + 1);
    const { patterns, values } = fold ? inWindowsStyle(plain) : plain;
    const set = compileWildcardSet(patterns, { caseInsensitive: fold, windowsSeparators: fold });
    const [ascii, other]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const paths = values(VALUES);
      const withLetter = (each: string): string[] =>
        flatten(paths.map((path) => path.replace(/(?=[/\\][^/\\]*$)/, each)));
      ascii.push(time(set, withLetter("x")));
      other.push(time(set, withLetter(letter)));
    }
    set.dispose();
    return { ascii: median(ascii), other: median(other) };
  });
  return { letter, fold, asciiNs: mean(sets.map(({ ascii }) => ascii)), otherNs: mean(sets.map(({ other }) => other)) };
}

export function measureAccents(): Accents[] {
  return LETTERS.flatMap((letter) => [measure(letter, false), measure(letter, true)]);
}
