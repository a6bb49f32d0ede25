// Putting together the alternatives for the parts of a word, or for the words of a command.
import type { Span } from "../types.js";
import type { ExpansionConfig } from "./config.js";

const MOST_COMBINATIONS = 64;

export function everyCombination<T>(lists: readonly (readonly T[])[], count: number): T[][] {
  return Array.from({ length: count }, (_, index) => {
    let rest = index;
    return lists.map((list) => {
      const choice = list[rest % list.length] as T;
      rest = Math.floor(rest / list.length);
      return choice;
    });
  });
}

/**
 * Every way to take one from each list. Where there are too many, as with 14 of `${V:+--flag}`, one combination has
 * `unknown` for all that varies and stands for the rest. So that a deny is still found, each alternative is also tried
 * alone, and all the last ones together.
 */
export function combinations<T>(
  lists: readonly (readonly T[])[],
  unknown: (at: number) => T,
  { budgets }: ExpansionConfig,
  span: Span,
): T[][] {
  const firsts = lists.map((list) => list[0] as T);
  const all = lists.reduce((total, list) => total * list.length, 1);
  if (all === 1) return [firsts];
  const few = lists.reduce((total, list) => total + list.length - 1, 3);
  const isExact = all <= Math.max(few, MOST_COMBINATIONS);
  const count = isExact ? all : few;
  const widened = (): T[] => lists.map((list, at) => (list.length > 1 ? unknown(at) : (list[0] as T)));
  if (!budgets.spend("words", count, span)) return [firsts, widened()];
  budgets.spendOrStop("characters", count * lists.length, span);
  if (isExact) return everyCombination(lists, count);
  const alone = lists.flatMap((list, at) => list.slice(1).map((one) => firsts.with(at, one)));
  return [firsts, ...alone, lists.map((list) => list.at(-1) as T), widened()];
}
