// From the values of a command's arguments to its words. A cmdlet gets a list as one argument, and a program as several.

import { UNKNOWN } from "../../basics/unknown.js";
import { expandHome } from "../../paths/syntax.js";
import { combinations } from "../expand/combinations.js";
import type { List } from "../state/lists.js";
import type { Word } from "../types.js";
import { type Run, sourceAt, spanAt } from "./run.js";
import type { Argument, Place } from "./syntax.js";
import { textOf, traitsOf, type Value } from "./values.js";

export type Given = Argument & { result: Value };

/** `items` are those of its value, without a parameter that it is attached to. */
export type CmdletWord = Word & { items: List };

const LEADING_DASH = /^[–—―]/;

const isSplat = ({ value }: Argument): boolean => value.type === "variable" && Boolean(value.isSplat);

export function evaluateArgument(run: Run, argument: Argument): Given {
  const { value } = argument;
  const isDashed = value.type === "text" && value.isBare && LEADING_DASH.test(value.value);
  const node = isDashed ? { ...value, value: value.value.replace(LEADING_DASH, "-") } : value;
  return { ...argument, result: run.evaluate(node) };
}

/** The ways in which a hashtable spells out parameters. One that is `$true` is a switch. */
function splatted(
  table: ReadonlyMap<string, Value>,
  word: (text: string, raw: string, items: List) => CmdletWord,
): CmdletWord[][][] {
  return [...table].map(([key, value]) =>
    value.map((list) => {
      const text = textOf(list, ",");
      if (list.length === 0 || (traitsOf(list[0]).isNumber && text === "False")) return [];
      const spelled = traitsOf(list[0]).isNumber && text === "True" ? `-${key}` : `-${key}:${text}`;
      return [{ ...word(spelled, spelled.replaceAll(UNKNOWN, "$_"), list), loose: key.includes(UNKNOWN) }];
    }),
  );
}

/** For each place among the words, what may stand there. */
function choicesFor(run: Run, given: Given, isNative: boolean): CmdletWord[][][] {
  const { parameter = "", value, result } = given;
  const { home, platform } = run.context.disk;
  const written = sourceAt(run, given).replace(LEADING_DASH, "-");
  const word = (text: string, raw: string, items: List): CmdletWord => ({
    text,
    raw,
    span: { ...spanAt(run, given) },
    items,
  });
  const [[only] = [], ...others] = result;
  const { table } = traitsOf(only);
  if (isSplat(given) && table && others.length === 0) return splatted(table, word);

  const wordsOf = (list: List): CmdletWord[] => {
    // A program gets `a,b` as it is written.
    const isOneWord = isNative ? value.type === "list" && !/,\s|\s,/.test(written) : !isSplat(given);
    if (isOneWord) {
      const isConstant = /^\$(true|false|null)$/i.test(written.slice(parameter.length));
      return [word(isConstant ? written.toLowerCase() : parameter + textOf(list, ","), written, list)];
    }
    return list.map((item, at) => {
      const { isNumber, listed } = traitsOf(item);
      const text = at === 0 && parameter ? parameter + item.text : expandHome(item.text, home, platform);
      const plain = word(text, written, [item]);
      if (!text.includes(UNKNOWN)) return plain;
      if (isNumber) return { ...plain, onlyNumbers: true };
      if (listed?.every(({ isUnsure }) => !isUnsure)) return { ...plain, isPath: true };
      // Outside a string it may be an array.
      return value.type === "template" ? plain : { ...plain, loose: true };
    });
  };
  if (!isSplat(given)) return [result.map(wordsOf)];
  // Of several hashtables, each is tried with the first value of each entry, beside a word that stands for the rest.
  const ofTable = (list: List): CmdletWord[] =>
    splatted(traitsOf(list[0]).table ?? new Map(), word).flatMap(([first = []]) => first);
  return [result.map((list) => [...ofTable(list), ...wordsOf(list)])];
}

/** Each list of words that the arguments may come to. */
export function wordLists(run: Run, place: Place, args: readonly Given[], isNative: boolean): CmdletWord[][] {
  const span = spanAt(run, place);
  const choices = args.flatMap((given) => choicesFor(run, given, isNative));
  const unknown = (): CmdletWord[] => [
    { text: UNKNOWN, raw: "$_", span, loose: true, items: [{ text: UNKNOWN, kind: "loose" }] },
  ];
  const lists = combinations(choices, unknown, run.context, span).map((words) => words.flat());
  // As in bash, only what expansion adds to the written words counts.
  for (const words of lists) {
    const count = words.reduce((sum, { items }) => sum + items.length, 0);
    run.context.budgets.spendOrStop("words", Math.max(count - args.length, 0), span);
  }
  return lists;
}

export type Bound = { named: Map<string, Value>; positional: Value[] };

/** Sorts arguments by the parameters' `names`, in lower case. A parameter may be written by any start of its name. */
export function bindArguments(
  args: readonly Given[],
  names: readonly string[],
  switches: readonly string[] = [],
): Bound {
  const bound: Bound = { named: new Map(), positional: [] };
  const fullName = (start: string): string =>
    names.includes(start) ? start : (names.find((name) => name.startsWith(start)) ?? start);
  let waiting: string | undefined;
  for (const given of args) {
    const { value, parameter, result } = given;
    const flag =
      value.type === "text" && value.isBare ? /^-([a-z]\w*):?$/i.exec(textOf(result[0] ?? []))?.[1] : undefined;
    const tables = isSplat(given) ? result.flatMap(([item]) => traitsOf(item).table ?? []) : [];
    if (parameter) bound.named.set(fullName(parameter.slice(1, -1).toLowerCase()), result);
    else if (flag) {
      const name = fullName(flag.toLowerCase());
      bound.named.set(name, [[]]);
      waiting = switches.includes(name) ? undefined : name;
      continue;
    } else if (tables.length > 0)
      for (const table of tables) for (const [key, each] of table) bound.named.set(fullName(key), each);
    else if (waiting) bound.named.set(waiting, result);
    else if (isSplat(given) && result.length === 1) for (const item of result[0] ?? []) bound.positional.push([[item]]);
    else bound.positional.push(result);
    waiting = undefined;
  }
  return bound;
}
