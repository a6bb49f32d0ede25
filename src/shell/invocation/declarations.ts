// The builtins that set variables.

import { UNKNOWN } from "../../basics/unknown.js";
import { assign, assignWord, reportCommandInSubscript } from "../assign.js";
import { type Context, cannotRead, interpretScript } from "../context.js";
import { UNKNOWN_VALUES } from "../state/alternatives.js";
import { endsIn } from "../state/end-states.js";
import {
  type State,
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
    return name.includes(UNKNOWN)
      ? withTaint(withUnsureVariables(next), "a computed name")
      : assign(next, name, values, span, context);
  }, state);
}

/** Bash expands an array's list once more if it came in quotes, as in `declare -a 'a=($(…))'`. */
const QUOTED_LIST = /^\w+\+?=\(.*(`|[$<>]\()/s;

export const declare: Builtin = (words, state, context) => {
  const parsed = parseBuiltin(words);
  const program = words[0]?.text;
  if (hasOption(parsed, "-f", "-F", "-p") || (program === "local" && !context.inFunction)) return endsIn(state);
  // A name reference or a case or integer attribute changes what later assignments do.
  let next = program !== "export" && hasOption(parsed, "-n", "-i", "-l", "-u", "-c") ? withHiddenWrites(state) : state;
  if (program !== "export" && hasOption(parsed, "-n")) next = withTaint(next, "a name reference");
  for (const word of operandsOf(parsed)) {
    const name = word.text.replace(/\+?=.*/s, "");
    reportCommandInSubscript(word.text, word.span, context);
    if (QUOTED_LIST.test(word.text)) interpretScript(word, next, context);
    if (name !== word.text && !name.includes(UNKNOWN)) next = assignWord(next, word, context);
    else if (name.includes(UNKNOWN) || (program !== "export" && program !== "readonly")) {
      next = setNamed([{ ...word, text: name }], UNKNOWN_VALUES, next, context);
    }
    if (program === "readonly" || hasOption(parsed, "-r")) next = withReadonly(next, name);
  }
  return endsIn(next);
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

export const unset: Builtin = (words, state, context) => {
  const parsed = parseBuiltin(words);
  const names = operandsOf(parsed);
  const next = names.reduce((current, { text }) => withoutFunction(current, text), state);
  return endsIn(hasOption(parsed, "-f") ? next : setNamed(names, [""], next, context));
};
