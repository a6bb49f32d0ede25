// The rules of one surface, compiled.
import type { Rule } from "../config/types.js";
import { compileMatcher } from "../engine/wildcard.js";
import type { Machine } from "../paths/disk.js";
import { expandPattern, foldOf, leadingLiteral } from "./patterns.js";

export type RuleTable = {
  rules: readonly Rule[];
  /** The rules' patterns as they are matched. */
  patterns: readonly string[];
  /** The index of the last rule below `below` that matches, or -1. */
  last(value: string, below?: number): number;
  /** The ask and deny rules that go on from `prefix`. For `git ` that includes `git push *`, with the rest `push `. */
  guardsAfter(prefix: string): { index: number; rest: string }[];
  dispose(): void;
};

/** A rule that is in no file, for matching approvals and the like as rules are matched. */
export const allowRule = (surface: string, pattern: string): Rule => ({
  surface,
  pattern,
  action: "allow",
  source: "",
  line: 0,
  column: 0,
});

/** `spell` gives the form in which a written pattern is matched. */
export function compileTable(
  rules: readonly Rule[],
  surface: string,
  machine: Machine,
  spell = (pattern: string): string => expandPattern(pattern, surface, machine),
): RuleTable {
  const fold = foldOf(surface, machine.platform);
  const patterns = rules.map(({ pattern }) => spell(pattern));
  const matcher = rules.length > 0 ? compileMatcher(patterns, fold) : undefined;
  const keyOf = (text: string): string => (fold.caseInsensitive ? text.toLowerCase() : text);
  let guards: { index: number; literal: string }[] | undefined;

  function guardsAfter(text: string): { index: number; rest: string }[] {
    guards ??= rules
      .flatMap(({ action }, index) =>
        action === "allow" ? [] : [{ index, literal: keyOf(leadingLiteral(patterns[index] ?? "")) }],
      )
      .sort((a, b) => (a.literal < b.literal ? -1 : 1));
    const prefix = keyOf(text);
    let low = 0;
    for (let high = guards.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((guards[middle]?.literal ?? "") <= prefix) low = middle + 1;
      else high = middle;
    }
    const found = [];
    for (let guard = guards[low]; guard?.literal.startsWith(prefix); guard = guards[++low]) {
      found.push({ index: guard.index, rest: guard.literal.slice(prefix.length) });
    }
    return found;
  }

  return {
    rules,
    patterns,
    guardsAfter,
    last: (value, below) => matcher?.lastMatch(value, below) ?? -1,
    dispose: () => matcher?.dispose(),
  };
}

/** The last rule that matches any of the values, or -1. */
export const lastOfAny = (table: RuleTable, values: readonly string[]): number =>
  values.reduce((last, value) => Math.max(last, table.last(value)), -1);

/** The last rule that matches, passing over each allow that does not count. */
export function lastCounting(
  table: RuleTable,
  value: string,
  counts: (index: number, value: string) => boolean,
): number {
  let index = table.last(value);
  while (table.rules[index]?.action === "allow" && !counts(index, value)) index = table.last(value, index);
  return index;
}
