// One simple command, once its words are known: what it is, what it touches, and what it starts.

import { UNKNOWN } from "../../basics/unknown.js";
import { combineEffects } from "../../programs/effects.js";
import { NO_INPUT, type Reading, readCommand } from "../../programs/reading.js";
import type { Started } from "../../programs/spec.js";
import { assignWord } from "../assign.js";
import { runCommandLine } from "../cmd/command-line.js";
import { type Context, cannotRead, deeper, interpretScript } from "../context.js";
import { type EndStates, eitherEnd, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import { listOf } from "../state/lists.js";
import { type State, withHiddenWrites, withParameters, withUnsureVariables } from "../state/state.js";
import { queueTrap } from "../traps.js";
import type { ShellCommand, Word } from "../types.js";
import { BUILTINS } from "./builtins.js";
import { changeDirectory } from "./directories.js";
import { programName } from "./forms.js";
import { noteTracing, whileLoaded } from "./loading.js";
import { recordProgram } from "./program.js";
import type { Callee, Invocation } from "./types.js";

/** A glob that matches nothing now may match by the time it runs, as in `touch rm; r? x`. */
const UNMATCHED_GLOB = /[*?]|\[[^[]+\]/;

/** Queues the scripts of `trap`, which may run in any state from here to the end of the script. */
function setTrap({ scripts = [] }: Started, words: readonly Word[], state: State, context: Context): EndStates {
  for (const script of scripts) queueTrap(script, state, context);
  // These traps run between commands, where they can change any variable.
  return endsIn(words.some(({ text }) => /^(DEBUG|ERR|RETURN)$/i.test(text)) ? withHiddenWrites(state) : state);
}

/** The state in which the inner commands start, as after the options of `env -C dir A=1 cmd`. */
function innerState({ usage, started }: Reading, isNewShell: boolean, outer: State, context: Context): State {
  const parameters = started?.parameters && [listOf(started.parameters.slice(1))];
  let state = isNewShell ? withParameters(withUnsureVariables(outer), parameters) : outer;
  if (started?.elsewhere) state = { ...state, directories: [UNKNOWN] };
  for (const word of started?.assignments ?? []) state = assignWord(state, word, context);
  for (const { word, use } of usage.files)
    if (use === "directory") state = changeDirectory(word, state, context, true).ok;
  return state;
}

const asPathIfFilled = (word: Word): Word =>
  word.text === UNKNOWN && word.raw === "{}" ? { ...word, isPath: true } : word;

/** Runs the scripts and commands that a program starts. Only those that run in this shell change its state. */
function runStarted(reading: Reading, outerInvocation: Invocation, outer: State, own: Context): EndStates {
  const { words, input, pipe } = outerInvocation;
  const { started, usage } = reading;
  const context = started?.elsewhere ? { ...own, isElsewhere: true } : own;
  if (started?.runs === "later") return setTrap(started, words, outer, context);
  const isHere = started?.runs === "here";
  const { scripts = [], elsewhere, dialect } = started ?? {};
  const state = innerState(reading, !isHere && scripts.length + usage.scripts.length > 0, outer, context);
  // A script in an option runs on this machine, as ssh's `ProxyCommand` does.
  for (const script of usage.scripts) interpretScript(script, elsewhere ? withUnsureVariables(outer) : state, own);
  const allEnds = scripts.map((script) => interpretScript(script, state, context, dialect));
  if (started?.commandLine) runCommandLine(started.commandLine, outerInvocation, state, context);
  for (const inner of started?.commands ?? []) {
    const innerContext = inner[0] && deeper(context, inner[0].span);
    // `xargs` uses up the pipe. What it takes from `find` are paths, and so no options.
    const invocation = reading.line.command.fills
      ? { words: pipe?.holdsOnlyPaths && !usage.files.length ? inner.map(asPathIfFilled) : inner, input: NO_INPUT }
      : {
          words: inner,
          input,
          pipe: started?.role === "wrapper" ? pipe : undefined,
          prefix: started?.assignments,
          wasTainted: outer.taintedBy !== undefined,
        };
    if (innerContext) allEnds.push(runCommand(invocation, state, innerContext));
  }
  return isHere && allEnds.length > 0 ? allEnds.reduce(joinEnds) : endsIn(outer);
}

const commandsBelow = ({ children }: ShellCommand): ShellCommand[] =>
  children.flatMap((child) => [child, ...commandsBelow(child)]);

/**
 * What a runner starts needs no allow of its own, so the runner has to answer for it: `uv run git reset --hard` is
 * destructive. Its own `run` already stands for whatever is not known.
 */
function takeInnerEffects(runner: ShellCommand): void {
  const inner = commandsBelow(runner);
  const known = inner.map(({ effects }) => effects.filter((effect) => effect !== "unknown"));
  runner.effects = combineEffects(runner.effects, ...known);
  runner.harm ??= inner.find(({ harm }) => harm)?.harm;
}

/** Records the command, then follows what it starts, or what it does to the shell. */
function runProgram(invocation: Invocation, callee: Callee, state: State, context: Context): EndStates {
  const { first, reading } = callee;
  const { printed, files } = context.analysis;
  const [earlier, earlierFiles] = [printed.length, files.length];
  const command = recordProgram(invocation, callee, state, context);
  if (!reading) return endsIn(state);
  const { started, usage } = reading;
  for (const { meaning, word } of usage.meanings) if (meaning.doubt) cannotRead(context, word.span, meaning.doubt);
  if (started?.doubt) cannotRead(context, command.span, started.doubt);
  noteTracing(usage, context);
  return whileLoaded(command, files.slice(earlierFiles), context, () => {
    if (!started && usage.scripts.length === 0)
      return BUILTINS.get(first.text)?.(invocation.words, state, context) ?? endsIn(state);
    // What `find` selects goes to the command of its `-exec`.
    const handedOn = [...context.handedOn, ...printed.slice(earlier)];
    const ends = runStarted(reading, invocation, state, { ...context, parent: command, handedOn });
    if (command.role === "runner") takeInnerEffects(command);
    return ends;
  });
}

/** Calls each function body that the name may have, and gives the state after each. Recursion is not followed. */
function callFunctions(words: readonly Word[], state: State, context: Context): State[] {
  return [...(context.analysis.functions.get(words[0]?.text ?? "") ?? [])].map((body) => {
    if (body.running) {
      cannotRead(context, (words[0] as Word).span, "the function calls itself");
      return withUnsureVariables(state);
    }
    const { beforeLocals, captured } = context.analysis;
    // The body runs in the context of its definition, where the names that are piped to this call are not known.
    const { handedOn, budgets } = context;
    if (handedOn.length > 0 && budgets.spend("handedOn", handedOn.length, (words[0] as Word).span)) {
      const known = new Set(captured);
      captured.push(...handedOn.filter((listed) => !known.has(listed)));
    }
    const earlier = beforeLocals.length;
    const called = body.run(withParameters(state, [listOf(words.slice(1))]), context);
    const end = withParameters(called, state.parameters);
    // A `local` variable gets its old value back. We do not track which are local, so each may have either value.
    const olds = beforeLocals.splice(earlier).map(({ variables }) => ({ ...end, variables }));
    return { ...olds.reduce(join, join(end, { ...state, ended: end.ended })), directories: end.directories };
  });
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
  const reading = isFunction ? undefined : readCommand(name.known, words, input, context.analysis.declared);
  const ends = runProgram(invocation, { first, name, reading }, state, context);
  if (functionEnds.length === 0) return ends;
  // Where the function may not be defined, the program of that name may have run instead.
  return endsIn((isFunction ? functionEnds : [eitherEnd(ends), ...functionEnds]).reduce(join));
}
