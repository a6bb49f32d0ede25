// Arrays and the positional parameters. A list is kept as one value, so that branches join lists as they do any value.
import { UNKNOWN } from "../basics/unknown.js";
import { LOOSE, QUOTED, SPLIT } from "./expand/marks.js";
import { lookUp, type State, UNKNOWN_VALUES, union, type Values, withValues } from "./state.js";
import type { Span, Word } from "./types.js";

/** The variable that holds `$@`. An array's is its name followed by this. */
export const LIST = "@";

/** Each item is marked as quoted, which tells one empty item from none. */
export const listOf = (words: readonly Word[]): string =>
  words.map(({ text, loose }) => QUOTED + (loose ? text.replace(UNKNOWN, LOOSE + UNKNOWN) : text)).join(SPLIT);

export const concatLists = (a: string, b: string): string => (a && b ? a + SPLIT + b : a + b);

const itemsOf = (list: string): string[] => (list ? list.split(SPLIT) : []);
const textOf = (item: string): string => item.replace(QUOTED, "").replace(LOOSE, "");
const isUnknown = (item: string): boolean => item.includes(UNKNOWN);
/** It may stand for any number of items, so the positions after it are in doubt. */
const isOpenEnded = (item: string): boolean => item === UNKNOWN || item.includes(LOOSE);

export function itemAt(lists: Values, position: number): Values {
  return lists.map(itemsOf).flatMap((items) => {
    const values = [textOf(items[position] ?? UNKNOWN)];
    return items.slice(0, position).some(isOpenEnded) ? union(values, UNKNOWN_VALUES) : values;
  });
}

/** The values of `$name` or `${name[index]}`. */
export function lookUpParameter(state: State, name: string, index?: string): Values {
  if (index === undefined && !/^([@*]|[1-9]\d*)$/.test(name)) return lookUp(state, name);
  const lists = lookUp(state, index === undefined ? LIST : name + LIST);
  const which = index ?? name;
  if (which === "@") return lists;
  if (which === "*" && !state.variables.has("IFS")) return lists.map((list) => list.replaceAll(SPLIT, " "));
  return /^(0|[1-9]\d*)$/.test(which) ? itemAt(lists, Number(which) - (index === undefined ? 1 : 0)) : UNKNOWN_VALUES;
}

/** Sets `$@`, or makes it unknown. */
export const withParameters = (state: State, parameters: readonly Word[] | undefined): State =>
  withValues(state, LIST, parameters && [listOf(parameters)]);

/** Each reading of `"$@"`. */
export const parameterWords = (state: State, span: Span): Word[][] =>
  lookUp(state, LIST).map((list) =>
    itemsOf(list).map((item) => ({ text: textOf(item), raw: '"$@"', span, loose: isUnknown(item) })),
  );

export function shifted(state: State, count: number): State {
  const rests = lookUp(state, LIST).flatMap((list) => {
    const items = itemsOf(list);
    // Shifting by more than there are fails, and leaves them all.
    const rest = items.length < count ? list : items.slice(count).join(SPLIT);
    return items.slice(0, count).some(isUnknown) ? [rest, UNKNOWN] : [rest];
  });
  return withValues(state, LIST, [...new Set(rests)]);
}
