// Setting a variable, and what that can set off.

import { RUNS_NOTHING } from "../programs/languages/git.js";
import { inheritedNames } from "../programs/variables.js";
import { addFile, type Context, cannotRead, interpretScript } from "./context.js";
import { type Alternatives, UNKNOWN_VALUES, VALUES, type Values } from "./state/alternatives.js";
import { DOTGLOB } from "./state/glob-options.js";
import { itemAt, LISTS, type List, listOf, withItem } from "./state/lists.js";
import {
  lookUp,
  lookUpArray,
  type State,
  variableOf,
  withArray,
  withPossibleGlobOptions,
  withTaint,
  withUnsureVariables,
  withValues,
} from "./state/state.js";
import type { Span, Word } from "./types.js";

/** Bash changes these by itself. */
const UNTRACKED =
  /^(_|REPLY|RANDOM|SRANDOM|SECONDS|LINENO|OPTARG|OPTIND|MAPFILE|PIPESTATUS|FUNCNAME|BASH\w*|EPOCH\w+)$/;

/** Bash runs the substitution in `a[$(…)]` whenever such text is used as a number or a name, quoted or not. */
export function reportCommandInSubscript(text: string, span: Span, context: Context): void {
  const subscript = text.search(/\w\[/);
  if (subscript >= 0 && /\$[({]|`/.test(text.slice(subscript)))
    cannotRead(context, span, "an array subscript in it may run a command");
}

export function assign(state: State, name: string, values: Values, span: Span, context: Context): State {
  const { commands, outputs, code } = inheritedNames();
  let next = withArray(state, name, undefined);
  if (code.test(name)) next = withTaint(next, name);
  if (name === "GLOBIGNORE") next = withPossibleGlobOptions(next, DOTGLOB);
  // What is assigned to an integer variable is evaluated as arithmetic.
  const mayBeInteger = state.hasHiddenWrites || UNTRACKED.test(name) || name === "HISTCMD";
  for (const text of values) {
    if (mayBeInteger) reportCommandInSubscript(text, span, context);
    if (name === "PS4" && /\$\(|`|\0/.test(text)) cannotRead(context, span, "PS4 may run a command");
    if (commands.test(name) && !RUNS_NOTHING.test(text))
      interpretScript({ text, raw: "", span }, withUnsureVariables(state), context);
    if (outputs.test(name) && !/^(\d|true|false)$/.test(text))
      for (const directory of state.directories) addFile(context, { text, span }, directory, "write", "redirect");
  }
  if (UNTRACKED.test(name)) return next;
  // Assigning to a read-only variable fails. The script may go on, also after leaving the loop or function that it is in.
  if (variableOf(state, name).mayBeReadonly) context.analysis.jumps.push(state);
  return withValues(
    next,
    name,
    variableOf(state, name).mayBeReadonly ? VALUES.union(lookUp(state, name), values) : values,
  );
}

/** Each of `olds` followed by each of `added`. */
function concatenations<T>(
  type: Alternatives<T>,
  olds: readonly T[],
  added: readonly T[],
  concat: (a: T, b: T) => T,
): readonly T[] {
  return olds
    .flatMap((old) => added.map((one) => concat(old, one)))
    .reduce<readonly T[]>((all, one) => type.union(all, [one]), []);
}

/** The values after `name+=value`. */
export const appendedValues = (state: State, name: string, values: Values): Values =>
  concatenations(VALUES, lookUp(state, name), values, (a, b) => a + b);

/** The lists after `name+=(a b)`. */
export const appendedLists = (state: State, name: string, lists: readonly List[]): readonly List[] =>
  concatenations(LISTS, lookUpArray(state, name), lists, (a, b) => a.concat(b));

export function assignArray(state: State, name: string, given: readonly List[], span: Span, context: Context): State {
  const lists = variableOf(state, name).mayBeReadonly ? LISTS.union(lookUpArray(state, name), given) : given;
  // Without a subscript, an array stands for its first item.
  return withArray(assign(state, name, VALUES.union([], itemAt(lists, 0)), span, context), name, lists);
}

/** `name[position]=value`, or `+=`. A position that is not known is undefined. */
export type ItemAssignment = {
  name: string;
  positions: readonly (number | undefined)[];
  values: Values;
  append: boolean;
};

export function assignItem(state: State, item: ItemAssignment, span: Span, context: Context): State {
  const { name, positions, values, append } = item;
  let lists: readonly List[] = [];
  for (const list of lookUpArray(state, name))
    for (const position of positions)
      for (const value of values) {
        context.budgets.spendOrStop("characters", 64 * (list.length + 1), span);
        lists = LISTS.union(
          lists,
          withItem(list, position, (old) => (append ? old + value : value)),
        );
      }
  return assignArray(state, name, lists, span, context);
}

/** Takes a word such as `name=value`, `name+=value`, `name[1]=value` or `name=(a b)`. */
export function assignWord(state: State, { text, span, elements }: Word, context: Context): State {
  const [, name = "", subscript, plus, value = ""] = /^([^=[+]*)(\[.*?\])?(\+?)=(.*)$/s.exec(text) ?? [];
  if (elements)
    return assignArray(
      state,
      name,
      plus ? appendedLists(state, name, [listOf(elements)]) : [listOf(elements)],
      span,
      context,
    );
  if (subscript)
    return assignItem(state, { name, positions: [undefined], values: [value], append: Boolean(plus) }, span, context);
  return assign(state, name, plus ? appendedValues(state, name, [value]) : [value], span, context);
}

/** Makes unknown what an arithmetic expression may assign to. */
export function afterArithmetic(text: string, at: Span, state: State, context: Context): State {
  const names = new Set(text.match(/[a-z_]\w*/gi));
  const values = [...names].flatMap((name) => variableOf(state, name).values ?? []);
  for (const value of values) reportCommandInSubscript(value, at, context);
  const assigns = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/;
  // A value is itself evaluated, so after `a="b=1"`, `$((a))` assigns to `b`.
  if (values.some((value) => assigns.test(value))) return withUnsureVariables(state);
  return assigns.test(text)
    ? [...names].reduce((next, name) => assign(next, name, UNKNOWN_VALUES, at, context), state)
    : state;
}
