// One simple command, once its words are known: what it is, what it touches, and what it starts.

import { UNKNOWN } from "../../basics/unknown.js";
import { assignWord } from "../assign.js";
import { type Context, cannotRead, deeper, interpretScript } from "../context.js";
import { type EndStates, eitherEnd, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import { listOf } from "../state/lists.js";
import { type State, withHiddenWrites, withParameters, withUnsureVariables } from "../state/state.js";
import type { Word } from "../types.js";
import { type Input, type Unwrapped, WRAPPERS } from "../wrappers.js";
import { BUILTINS } from "./builtins.js";
import { callFunctions } from "./call-function.js";
import { changeDirectory } from "./directories.js";
import { recordProgram } from "./program.js";
import { programName } from "./spellings.js";
import type { Callee, Invocation } from "./types.js";

export const NO_INPUT: Input = () => undefined;

/** A glob that matches nothing now may match by the time it runs, as in `touch rm; r? x`. */
const UNMATCHED_GLOB = /[*?]|\[[^[]+\]/;

/** Queues the scripts of `trap`, which may run in any state from here to the end of the script. */
function setTrap({ scripts = [] }: Unwrapped, words: readonly Word[], state: State, context: Context): EndStates {
  for (const script of scripts)
    context.analysis.later.push((last) =>
      interpretScript(script, join(state, { ...last, ended: state.ended }), context),
    );
  // These traps run between commands, where they can change any variable.
  return endsIn(words.some(({ text }) => /^(DEBUG|ERR|RETURN)$/i.test(text)) ? withHiddenWrites(state) : state);
}

/** The state in which a wrapper's inner commands start, as after the options of `env -C dir A=1 cmd`. */
function innerState(unwrapped: Unwrapped, outer: State, context: Context): State {
  const { runs, scripts = [], assignments = [], directory, parameters } = unwrapped;
  const isNewShell = runs !== "here" && scripts.length > 0;
  let state = isNewShell
    ? withParameters(withUnsureVariables(outer), parameters && [listOf(parameters.slice(1))])
    : outer;
  for (const word of assignments) state = assignWord(state, word, context);
  return directory ? changeDirectory(directory, state, context, true).ok : state;
}

/** Runs the scripts and commands that a wrapper starts. Only those that run in this shell change its state. */
function runWrapped(unwrapped: Unwrapped, { words, input }: Invocation, outer: State, context: Context): EndStates {
  const { runs, scripts = [], commands = [], dialect } = unwrapped;
  if (runs === "later") return setTrap(unwrapped, words, outer, context);
  const state = innerState(unwrapped, outer, context);
  const allEnds = scripts.map((script) => interpretScript(script, state, context, dialect));
  for (const inner of commands) {
    const innerContext = inner[0] && deeper(context, inner[0].span);
    if (innerContext) allEnds.push(runCommand({ words: inner, input }, state, innerContext));
  }
  return runs === "here" && allEnds.length > 0 ? allEnds.reduce(joinEnds) : endsIn(outer);
}

/** Records the command, then follows what it starts and what it does to the shell. */
function runProgram(invocation: Invocation, callee: Callee, state: State, context: Context): EndStates {
  const { words } = invocation;
  const { first, unwrapped, isFunction } = callee;
  const { command, scripts } = recordProgram(invocation, callee, state, context);
  if (unwrapped?.doubt) cannotRead(context, command.span, unwrapped.doubt);
  for (const script of scripts) interpretScript(script, withUnsureVariables(state), { ...context, parent: command });
  if (unwrapped) return runWrapped(unwrapped, invocation, state, { ...context, parent: command });
  const builtin = isFunction ? undefined : BUILTINS.get(first.text);
  return builtin ? builtin(words, state, context) : endsIn(state);
}

/** `state` has one directory. */
export function runCommand(invocation: Invocation, state: State, context: Context): EndStates {
  const { words, input, direct } = invocation;
  const [first] = words;
  if (!first) return endsIn(state);
  const name = programName(first.text, context.disk);
  if (first.text.includes(UNKNOWN) || UNMATCHED_GLOB.test(name.base))
    cannotRead(context, first.span, "the name of the program is computed");

  const functionEnds = direct && context.analysis.functions.size > 0 ? callFunctions(words, state, context) : [];
  const isFunction = functionEnds.length > 0 && state.functions.get(first.text) === "certainly";
  const unwrapped = isFunction ? undefined : WRAPPERS.get(name.known)?.(words, input);
  const ends = runProgram(invocation, { first, name, isFunction, unwrapped }, state, context);
  if (functionEnds.length === 0) return ends;
  // Where the function may not be defined, the program of that name may have run instead.
  return endsIn((isFunction ? functionEnds : [eitherEnd(ends), ...functionEnds]).reduce(join));
}
