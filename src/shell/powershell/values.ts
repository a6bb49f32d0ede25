// What an expression may give. As for a bash array, a value is some alternatives, each a list of items.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Context } from "../context.js";
import { everyCombination } from "../expand/combinations.js";
import { passedOn } from "../invocation/trees.js";
import { VALUES, type Values } from "../state/alternatives.js";
import { type Item, LISTS, type List } from "../state/lists.js";
import type { Listed } from "../types.js";
import type { NodeOf } from "./syntax.js";

export type Value = readonly List[];

export type Block = { node: NodeOf<"block">; context: Context; wasCalled: boolean; isRunning: boolean };

/** What is known of an item besides its text. */
export type Traits = {
  /** A number or a boolean, which names no file and holds no secret. */
  isNumber?: boolean;
  /** It is in an array, even if alone. */
  isElement?: boolean;
  /** An object that stands for a file, as `Get-Item` gives. */
  isFile?: boolean;
  /** The names that it may be, or was made from. */
  listed?: readonly Listed[];
  block?: Block;
  /** Shared by all that refer to the hashtable. Keys are in lower case. */
  table?: Map<string, Value>;
  /** The name of the type that it is. */
  type?: string;
};

const NO_TRAITS: Traits = {};
const IS_NUMBER: Traits = { isNumber: true };
const IS_ELEMENT: Traits = { isElement: true };
const MOST_PRODUCTS = 32;

export const traitsOf = (item: Item | undefined): Traits => item?.traits ?? NO_TRAITS;

export const single = (text: string, traits?: Traits): Value => [[{ text, kind: "single", traits }]];
export const numberOf = (text: string): Value => single(text, IS_NUMBER);
export const ofTexts = (texts: Values): Value => texts.flatMap((text) => single(text));

export const NOTHING: Value = [[]];
export const ANYTHING: Value = LISTS.unknown;
export const SOME_NUMBER: Value = numberOf(UNKNOWN);
export const SOME_NUMBERS: Value = [[{ text: UNKNOWN, kind: "loose", traits: IS_NUMBER }]];

export const itemsOf = (value: Value): Item[] => [...new Set(value.flat())];
export const either = (values: readonly Value[]): Value =>
  values.reduce((a, b) => LISTS.union(a, b), values[0] ?? NOTHING);
export const isArray = (list: List): boolean => list.length > 1 || Boolean(traitsOf(list[0]).isElement);

export const listedIn = (items: readonly Item[]): Listed[] => [
  ...new Set(items.flatMap((item) => traitsOf(item).listed ?? [])),
];

/** The traits of text that is worked out from these items in some way. */
function madeFrom(items: readonly Item[]): Traits | undefined {
  const listed = listedIn(items).map((each) => (each.isUnsure ? each : passedOn(each)));
  return listed.length > 0 ? { listed } : undefined;
}

export const derived = (...values: Value[]): Value => [
  [{ text: UNKNOWN, kind: "loose", traits: madeFrom(values.flat(2)) }],
];

/** Any number of its items, in any order. */
export const someOf = (value: Value): Value => [itemsOf(value).map((item) => ({ ...item, kind: "loose" }))];

function asElement(item: Item): Item {
  const { text, kind, traits } = item;
  return traitsOf(item).isElement ? item : { text, kind, traits: traits ? { ...traits, isElement: true } : IS_ELEMENT };
}

export const asArray = (value: Value): Value => value.map((list) => list.map(asElement));

/** The objects among its items that stand for files. */
export const filesIn = (value: Value): Item[] => itemsOf(value).filter((item) => traitsOf(item).isFile);

/** Each way to take one list from each value. Undefined where there are too many. */
function products(values: readonly Value[]): List[][] | undefined {
  const count = values.reduce((total, value) => total * value.length, 1);
  return count > MOST_PRODUCTS ? undefined : everyCombination(values, count);
}

/** The items of each, one after the other. */
export function sequence(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] as Value;
  return products(values)?.map((lists) => lists.flat()) ?? someOf(values.flat());
}

export const textOf = (list: List, separator = " "): string => list.map(({ text }) => text).join(separator);

/** Its texts in a string. Items that may or may not be there are each tried alone. */
const asScalars = (value: Value): Value =>
  value.flatMap((list) =>
    list.length > 1 && list.some(({ kind }) => kind !== "single")
      ? [...list.slice(0, MOST_PRODUCTS).map((item) => [item]), ...derived([list])]
      : [list],
  );

export const textsOf = (value: Value): Values =>
  VALUES.union(
    [],
    asScalars(value).map((list) => textOf(list)),
  );

/** A string that `build` makes of one text from each value. */
export function built(values: readonly Value[], build: (texts: string[]) => string): Value {
  const scalars = values.map(asScalars);
  const firsts = scalars.map((value) => value[0] ?? []);
  // Where there are too many, the alternatives of the last part that has any are kept, since it may end a path.
  const last = scalars.findLastIndex((value) => value.length > 1);
  const vague = scalars.map((value, at) => (value.length > 1 ? (derived(value)[0] as List) : (firsts[at] as List)));
  const all = products(scalars) ?? [firsts, vague, ...(scalars[last] ?? []).map((list) => firsts.with(last, list))];
  return either(
    all.map((lists) => {
      const text = build(lists.map((list) => textOf(list)));
      const unknown = lists.flat().filter((item) => item.text.includes(UNKNOWN));
      // `"$_"` is still one of the names, and so is `"src\$_"`.
      const isSame = unknown.length === 1 && unknown[0]?.text === UNKNOWN && /(^|[\\/])\0$/.test(text);
      const listed = isSame ? traitsOf(unknown[0]).listed : undefined;
      return single(text, listed ? { listed } : madeFrom(unknown));
    }),
  );
}

export const isKnownText = (value: Value): boolean =>
  value.every((list) => list.length === 1 && !list[0]?.text.includes(UNKNOWN));

/** Each of the texts, cut at each separator. */
export const splitAt = (value: Value, separator: Value): Value =>
  either(
    textsOf(value).flatMap((text) =>
      textsOf(separator).map((cut) => asArray([text.split(cut).map((part) => ({ text: part, kind: "single" }))])),
    ),
  );

export const concatenated = (values: readonly Value[]): Value => built(values, (texts) => texts.join(""));

export const joinedPath = (values: readonly Value[], separator: string): Value =>
  built(values, (texts) =>
    texts.reduce((path, part) => path.replace(/[\\/]$/, "") + separator + part.replace(/^[\\/]/, "")),
  );

/** The script blocks among its items, and in its hashtables, as in a calculated property. */
export function blocksIn(value: Value): Block[] {
  const inTables = itemsOf(value).flatMap((item) => [...(traitsOf(item).table?.values() ?? [])].flat(2));
  return [...new Set([...value.flat(), ...inTables].flatMap((item) => traitsOf(item).block ?? []))];
}
