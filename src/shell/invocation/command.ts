// One simple command, once its words are known: what it is, what it touches, and what it starts.
import { UNKNOWN } from "../../basics/unknown.js";
import { readArguments } from "../arguments.js";
import { assignWord } from "../assign.js";
import { addFile, type Context, cannotRead, deeper, interpretScript, spanOver, spendOrStop } from "../context.js";
import { LIST, withParameters } from "../lists.js";
import { isListed } from "../options.js";
import { programRow, UNKNOWN_PROGRAM } from "../programs.js";
import {
  type EndStates,
  eitherEnd,
  endsIn,
  join,
  joinEnds,
  OPAQUE,
  type State,
  TAINT,
  withNote,
  withUnsureVariables,
  withValues,
} from "../state.js";
import type { ShellCommand, Span, Word } from "../types.js";
import { type Input, type Unwrapped, WRAPPERS } from "../wrappers.js";
import { BUILTINS, changeDirectory, HARMLESS } from "./builtins.js";
import { touchFiles } from "./files.js";
import { formsOf, programName, spell, withoutGlobals } from "./spellings.js";

export type Invocation = {
  words: readonly Word[];
  /** The text as written, if it is not just the words' own with spaces between. */
  written?: string;
  input: Input;
  /** The shell looks the name up among its functions first. A wrapper does not. */
  direct?: boolean;
};

export const NO_INPUT: Input = () => undefined;

/** It may match by the time it runs, as in `touch rm; r? x`. */
const UNMATCHED_GLOB = /[*?]|\[[^[]+\]/;

export function addCommand(
  context: Context,
  state: State,
  span: Span,
  text: string,
  fields: Partial<ShellCommand>,
): ShellCommand {
  const { parent, analysis } = context;
  const {
    program = "",
    words = [],
    role = "command",
    spellings = [{ text, exact: true }],
    beforeUnknown = [],
  } = fields;
  const taintedBy = state.variables.get(TAINT)?.find((name) => name !== UNKNOWN);
  const command: ShellCommand = {
    span,
    text,
    program,
    words,
    role,
    spellings,
    beforeUnknown,
    taintedBy,
    parent,
    children: [],
  };
  spendOrStop(context, "steps", 1, span);
  spendOrStop(context, "characters", text.length, span);
  parent?.children.push(command);
  analysis.commands.push(command);
  return command;
}

function runInner(unwrapped: Unwrapped, { words, input }: Invocation, outer: State, context: Context): EndStates {
  const { runs, scripts = [], commands = [], dialect, parameters } = unwrapped;
  if (runs === "later") {
    for (const script of scripts)
      context.analysis.later.push((last) =>
        interpretScript(script, join(outer, { ...last, ended: outer.ended }), context),
      );
    // These traps run between commands, where they can change any variable.
    return endsIn(words.some(({ text }) => /^(DEBUG|ERR|RETURN)$/i.test(text)) ? withNote(outer, OPAQUE) : outer);
  }
  let state =
    runs === "here" || scripts.length === 0 ? outer : withParameters(withUnsureVariables(outer), parameters?.slice(1));
  for (const word of unwrapped.assignments ?? []) state = assignWord(state, word, context);
  if (unwrapped.directory) state = changeDirectory(unwrapped.directory, state, context, true).ok;
  const allEnds = scripts.map((script) => interpretScript(script, state, context, dialect));
  for (const inner of commands) {
    const innerContext = inner[0] && deeper(context, inner[0].span);
    if (innerContext) allEnds.push(runCommand({ words: inner, input }, state, innerContext));
  }
  return runs === "here" && allEnds.length > 0 ? allEnds.reduce(joinEnds) : endsIn(outer);
}

/** The state after each body that the name may have. A call from inside its own body is not followed. */
function callFunctions(words: readonly Word[], state: State, context: Context): State[] {
  return [...(context.analysis.functions.get(words[0]?.text ?? "") ?? [])].map((body) => {
    if (body.running) {
      cannotRead(context, (words[0] as Word).span, "the function calls itself");
      return withUnsureVariables(state);
    }
    const end = withValues(body.run(withParameters(state, words.slice(1)), context), LIST, state.variables.get(LIST));
    // The join stands for `local`, whose variables get their old values back.
    return { ...join(end, { ...state, ended: end.ended }), directories: end.directories };
  });
}

/** `state` has one directory. */
export function runCommand(invocation: Invocation, state: State, context: Context): EndStates {
  const { words, direct } = invocation;
  const [first] = words;
  if (!first) return endsIn(state);
  const { disk, declared } = context.analysis;
  const [directory = UNKNOWN] = state.directories;
  const span = spanOver(words, first.span);
  const name = programName(first.text, disk);
  if (first.text.includes(UNKNOWN) || UNMATCHED_GLOB.test(name.base))
    cannotRead(context, first.span, "the name of the program is computed");

  const bodies = direct && context.analysis.functions.size > 0 ? callFunctions(words, state, context) : [];
  const isFunction = bodies.length > 0 && state.variables.get(`%function ${first.text}`)?.includes(UNKNOWN) === false;
  const unwrapped = isFunction ? undefined : WRAPPERS.get(name.known)?.(words, invocation.input);
  // A program of unknown origin may treat its arguments in any way, so all of them are guessed at.
  const own = !name.trusted || !unwrapped ? words : (unwrapped.own ?? [first]);
  const usage = readArguments(name.trusted ? programRow(name.known) : UNKNOWN_PROGRAM, isFunction ? [first] : own);
  const touched = touchFiles(usage, declared?.(words.map(({ text }) => text)), directory, context);
  for (const file of unwrapped?.reads ?? []) addFile(context, file, directory, "read");
  // A wrapper needs no rule of its own, so what it writes is checked like a redirect.
  for (const file of unwrapped?.writes ?? []) addFile(context, file, directory, "write", "redirect");

  let role = unwrapped?.role ?? (isFunction || isListed(first.text, HARMLESS) ? "harmless" : "command");
  if (role === "wrapper" && !name.trusted) role = "command";
  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  const spelled = name.trusted ? usage : readArguments(programRow(name.known), words);
  const { spellings, beforeUnknown } = spell(written, formsOf(words, name, spelled), touched.outside, disk.home);
  const command = addCommand(context, state, span, written, {
    program: name.known,
    words: withoutGlobals(words, usage, true).map(({ text }) => text),
    role,
    spellings,
    beforeUnknown,
  });

  if (unwrapped?.doubt) cannotRead(context, span, unwrapped.doubt);
  for (const script of touched.scripts)
    interpretScript(script, withUnsureVariables(state), { ...context, parent: command });
  let ends = endsIn(state);
  if (unwrapped) ends = runInner(unwrapped, invocation, state, { ...context, parent: command });
  else if (!isFunction) ends = BUILTINS.get(first.text)?.(words, state, context) ?? ends;
  if (bodies.length === 0) return ends;
  return endsIn((isFunction ? bodies : [eitherEnd(ends), ...bodies]).reduce(join));
}
