// The lists that the shell keeps: arrays, the positional parameters and the directory stack.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Word } from "../types.js";
import { Alternatives, UNKNOWN_VALUES, VALUES, type Values } from "./alternatives.js";

export type Item = {
  text: string;
  /**
   * - `single`: exactly one item, though its text may be unknown, as in `a=("$x")`.
   * - `loose`: it came from an unquoted unknown, as in `a=($x)`, so it may be any number of items.
   * - `untracked`: it stands for all the items of a list that we never saw set.
   */
  kind: "single" | "loose" | "untracked";
  /** What PowerShell knows of an item that is more than text. Two items are the same only if they share it. */
  traits?: object;
};

/** The items of an array, or the positional parameters. */
export type List = readonly Item[];

export const LISTS = new Alternatives<List>(
  [{ text: UNKNOWN, kind: "untracked" }],
  (a, b) =>
    a.length === b.length &&
    a.every(({ text, kind, traits }, at) => text === b[at]?.text && kind === b[at].kind && traits === b[at].traits),
  // Empty items count for something too, or a list of them could grow without end.
  (list) => list.reduce((sum, { text }) => sum + text.length + 2, 0),
);

/** The directories that `pushd` saved, latest first. An UNKNOWN at the bottom stands for any number of them. */
export type DirectoryStack = readonly string[];

export const DIRECTORY_STACKS = new Alternatives<DirectoryStack>(
  [UNKNOWN],
  (a, b) => a.length === b.length && a.every((directory, at) => directory === b[at]),
  (stack) => stack.reduce((sum, directory) => sum + directory.length + 1, 0),
);

export const listOf = (words: readonly Word[]): List =>
  words.map(({ text, loose, isList }) => {
    if (!text.includes(UNKNOWN)) return { text, kind: "single" };
    return { text, kind: loose ? "loose" : isList ? "untracked" : "single" };
  });

/** Whether we know how many items there are, and so where each stands. */
export const isCounted = (list: List): boolean => list.every(({ kind }) => kind === "single");

/** The values of the item at a position: from 0, or from the end if negative. Where that is in doubt, any item may be it. */
export function itemAt(lists: readonly List[], position: number | undefined): Values {
  return lists.flatMap((list) => {
    if (position !== undefined && isCounted(position < 0 ? list : list.slice(0, position + 1)))
      return [list.at(position)?.text ?? UNKNOWN];
    return VALUES.union(
      UNKNOWN_VALUES,
      list.map(({ text }) => text),
    );
  });
}

/** What a list may be after `list[position]=…`. `change` gives the new text from the old. */
export function withItem(list: List, position: number | undefined, change: (old: string) => string): readonly List[] {
  const put = (at: number): List => list.toSpliced(at, 1, { text: change(list[at]?.text ?? ""), kind: "single" });
  if (position !== undefined && Math.abs(position) <= list.length && isCounted(list))
    return [put(position < 0 ? list.length + position : position)];
  // It may replace any item or leave a gap, so all the texts are kept but their places are unknown.
  return [put(list.length), ...LISTS.unknown];
}

/** The lists without their first `count` items, as after `shift`. */
export function shifted(lists: readonly List[], count: number): readonly List[] {
  const rests = lists.flatMap((list) => {
    // Shifting by more than there are fails, and leaves them all.
    const rest = list.length < count ? list : list.slice(count);
    return isCounted(list.slice(0, count)) ? [rest] : [rest, ...LISTS.unknown];
  });
  return LISTS.distinct(rests);
}
