// The builtins that set variables.

import { UNKNOWN } from "../../basics/unknown.js";
import { assign, assignArray, assignItem, assignWord, reportCommandInSubscript } from "../assign.js";
import { type Context, cannotRead, interpretScript } from "../context.js";
import { numbersOf } from "../expand/numbers.js";
import { UNKNOWN_VALUES } from "../state/alternatives.js";
import { endsIn } from "../state/end-states.js";
import { join } from "../state/join.js";
import { LISTS } from "../state/lists.js";
import {
  lookUpArray,
  type State,
  variableOf,
  wasAssigned,
  withHiddenWrites,
  withoutFunction,
  withReadonly,
  withTaint,
  withUnsureVariables,
} from "../state/state.js";
import type { Word } from "../types.js";
import { type Builtin, hasOption, operandsOf, parseBuiltin, valuesOf } from "./builtin-arguments.js";

/** Sets each variable that the words name. A computed name may be any variable. */
function setNamed(names: readonly Word[], values: readonly string[], state: State, context: Context): State {
  return names.reduce((next, { text, span }) => {
    reportCommandInSubscript(text, span, context);
    const [name = ""] = text.split("[", 1);
    if (name.includes(UNKNOWN)) return withTaint(withUnsureVariables(next), "a computed name");
    if (name === text) return assign(next, name, values, span, context);
    return assignItem(next, { name, positions: [undefined], values, append: false }, span, context);
  }, state);
}

/** Bash expands an array's list once more if it came in quotes, as in `declare -a 'a=(b $(…))'`. */
const QUOTED_LIST = /^\w+\+?=\(/;
const SUBSTITUTION = /`|[$<>]\(/;

export const declare: Builtin = (words, state, context) => {
  const parsed = parseBuiltin(words);
  const program = words[0]?.text;
  if (hasOption(parsed, "-f", "-F", "-p")) return endsIn(state);
  // Outside a function `local` fails, but bash has assigned its arrays by then.
  if (program === "local" && !context.inFunction)
    return endsIn(
      words.reduce((next, word) => (word.elements ? join(next, assignWord(next, word, context)) : next), state),
    );
  // A name reference or a case or integer attribute changes what later assignments do.
  let next = program !== "export" && hasOption(parsed, "-n", "-i", "-l", "-u", "-c") ? withHiddenWrites(state) : state;
  if (program !== "export" && hasOption(parsed, "-n")) next = withTaint(next, "a name reference");
  for (const word of operandsOf(parsed)) {
    const name = word.text.replace(/(\[.*?\])?\+?=.*/s, "");
    if (context.inFunction && wasAssigned(next, name)) context.analysis.beforeLocals.push(next);
    // The keys of an associative array are not followed. As with a read-only one, it may then be what it was: unknown.
    if (hasOption(parsed, "-A"))
      next = withReadonly(setNamed([{ ...word, text: name }], UNKNOWN_VALUES, next, context), name);
    reportCommandInSubscript(word.text, word.span, context);
    const mayBeArray = hasOption(parsed, "-a") || variableOf(next, name).lists || SUBSTITUTION.test(word.text);
    const asArray = mayBeArray && QUOTED_LIST.test(word.text) && interpretScript(word, next, context).ok;
    if (name !== word.text && !name.includes(UNKNOWN)) next = assignWord(next, word, context);
    else if (name.includes(UNKNOWN) || (program !== "export" && program !== "readonly")) {
      // A bare name keeps its value, unless it becomes a new local.
      next = join(next, setNamed([{ ...word, text: name }], UNKNOWN_VALUES, next, context));
    }
    if (asArray) next = join(next, asArray);
    if (program === "readonly" || hasOption(parsed, "-r")) next = withReadonly(next, name);
  }
  // A global outlasts a prefix of the same name, as in `f() { declare -g PATH=a; }; PATH=b f`.
  return endsIn(next.taintedBy && hasOption(parsed, "-g") ? withTaint(next, "a global variable") : next);
};

/** For a builtin that stores what it reads in the variables named by its operands, or by one option. */
export const stores =
  (option: string | undefined, alsoOperands: boolean): Builtin =>
  (words, state, context) => {
    const parsed = parseBuiltin(words);
    if (hasOption(parsed, "-C")) cannotRead(context, (words[0] as Word).span, "it runs a callback");
    const names = [...(option ? valuesOf(parsed, option) : []), ...(alsoOperands ? operandsOf(parsed) : [])];
    return endsIn(setNamed(names, UNKNOWN_VALUES, state, context));
  };

/** `unset 'a[1]'` leaves a gap, so that the later items keep their subscripts. The list as it was stands for that. */
function unsetItem(state: State, word: Word, context: Context): State {
  const [, name, subscript = ""] = /^(\w+)\[(.*)\]$/s.exec(word.text) ?? [];
  if (name === undefined) return setNamed([word], [""], state, context);
  reportCommandInSubscript(word.text, word.span, context);
  const lists = lookUpArray(state, name);
  const shorter = numbersOf(subscript, state).flatMap((position) =>
    position === undefined ? [[]] : lists.map((list) => list.toSpliced(position, 1)),
  );
  return assignArray(state, name, LISTS.union(LISTS.orUnknown(lists), shorter), word.span, context);
}

export const unset: Builtin = (words, state, context) => {
  const parsed = parseBuiltin(words);
  const names = operandsOf(parsed);
  const next = names.reduce((current, { text }) => withoutFunction(current, text), state);
  return endsIn(
    hasOption(parsed, "-f") ? next : names.reduce((current, word) => unsetItem(current, word, context), next),
  );
};
