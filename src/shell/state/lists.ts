// The lists that the shell keeps: arrays, the positional parameters and the directory stack.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Word } from "../types.js";
import { Alternatives, VALUES, type Values } from "./alternatives.js";

export type Item = {
  text: string;
  /**
   * - `single`: exactly one item, though its text may be unknown, as in `a=("$x")`.
   * - `loose`: it came from an unquoted unknown, as in `a=($x)`, so it may be any number of items.
   * - `untracked`: it stands for all the items of a list that we never saw set.
   */
  kind: "single" | "loose" | "untracked";
};

/** The items of an array, or the positional parameters. */
export type List = readonly Item[];

export const LISTS = new Alternatives<List>(
  [{ text: UNKNOWN, kind: "untracked" }],
  (a, b) => a.length === b.length && a.every(({ text, kind }, at) => text === b[at]?.text && kind === b[at].kind),
  // Empty items count for something too, or a list of them could grow without end.
  (list) => list.reduce((sum, { text }) => sum + text.length + 2, 0),
);

/** The directories that `pushd` saved, latest first. What lies under them is unknown, so nothing is known of `[]`. */
export type DirectoryStack = readonly string[];

export const DIRECTORY_STACKS = new Alternatives<DirectoryStack>(
  [],
  (a, b) => a.length === b.length && a.every((directory, at) => directory === b[at]),
  (stack) => stack.reduce((sum, directory) => sum + directory.length + 1, 0),
);

export const listOf = (words: readonly Word[]): List =>
  words.map(({ text, loose }) => ({ text, kind: loose && text.includes(UNKNOWN) ? "loose" : "single" }));

/** The values of the item at a position, counted from 0. After an item that may be several, positions are in doubt. */
export function itemAt(lists: readonly List[], position: number): Values {
  return lists.flatMap((list) => {
    const values = [list[position]?.text ?? UNKNOWN];
    return list.slice(0, position).every(({ kind }) => kind === "single") ? values : VALUES.orUnknown(values);
  });
}

/** The lists without their first `count` items, as after `shift`. */
export function shifted(lists: readonly List[], count: number): readonly List[] {
  const rests = lists.flatMap((list) => {
    // Shifting by more than there are fails, and leaves them all.
    const rest = list.length < count ? list : list.slice(count);
    return list.slice(0, count).some(({ text }) => text.includes(UNKNOWN)) ? [rest, ...LISTS.unknown] : [rest];
  });
  return LISTS.distinct(rests);
}
