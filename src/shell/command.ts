// One simple command, once its words are known: what it is, what it touches, and what it starts.
import { UNKNOWN } from "../basics/unknown.js";
import { readArguments } from "./arguments.js";
import { BUILTINS, changeDirectory, HARMLESS } from "./builtins.js";
import { touchFiles } from "./files.js";
import { addFile, cannotRead, deeper, type Frame, readScript, spanOver, spendOrStop } from "./frame.js";
import { LIST, withParameters } from "./lists.js";
import { isListed } from "./options.js";
import { programRow, UNKNOWN_PROGRAM } from "./programs.js";
import { formsOf, programName, spell, withoutGlobals } from "./spellings.js";
import {
  after,
  blurred,
  either,
  join,
  joinOutcomes,
  OPAQUE,
  type Outcome,
  type State,
  TAINT,
  withNote,
  withValues,
} from "./state.js";
import type { ShellCommand, Span, Word } from "./types.js";
import { assignWord } from "./variables.js";
import { type Input, type Unwrapped, WRAPPERS } from "./wrappers.js";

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
  frame: Frame,
  state: State,
  span: Span,
  text: string,
  fields: Partial<ShellCommand>,
): ShellCommand {
  const { parent, reading } = frame;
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
  spendOrStop(frame, "steps", 1, span);
  spendOrStop(frame, "characters", text.length, span);
  parent?.children.push(command);
  reading.commands.push(command);
  return command;
}

function runInner(unwrapped: Unwrapped, { words, input }: Invocation, outer: State, frame: Frame): Outcome {
  const { runs, scripts = [], commands = [], directory, dialect, parameters } = unwrapped;
  if (runs === "later") {
    for (const script of scripts)
      frame.reading.later.push((last) => readScript(script, join(outer, { ...last, ended: outer.ended }), frame));
    // These traps run between commands, where they can change any variable.
    return either(words.some(({ text }) => /^(DEBUG|ERR|RETURN)$/i.test(text)) ? withNote(outer, OPAQUE) : outer);
  }
  let state = runs === "here" || scripts.length === 0 ? outer : withParameters(blurred(outer), parameters?.slice(1));
  for (const word of unwrapped.assignments ?? []) state = assignWord(state, word, frame);
  if (directory) state = changeDirectory(directory, state, frame, true).ok;
  const outcomes = scripts.map((script) => readScript(script, state, frame, dialect));
  for (const inner of commands) {
    const innerFrame = inner[0] && deeper(frame, inner[0].span);
    if (innerFrame) outcomes.push(runCommand({ words: inner, input }, state, innerFrame));
  }
  return runs === "here" && outcomes.length > 0 ? outcomes.reduce(joinOutcomes) : either(outer);
}

/** The state after each body that the name may have. A call from inside its own body is not followed. */
function callFunctions(words: readonly Word[], state: State, frame: Frame): State[] {
  return [...(frame.reading.functions.get(words[0]?.text ?? "") ?? [])].map((body) => {
    if (body.running) {
      cannotRead(frame, (words[0] as Word).span, "the function calls itself");
      return blurred(state);
    }
    const end = withValues(body.run(withParameters(state, words.slice(1)), frame), LIST, state.variables.get(LIST));
    // The join stands for `local`, whose variables get their old values back.
    return { ...join(end, { ...state, ended: end.ended }), bases: end.bases };
  });
}

/** `state` has one base. */
export function runCommand(invocation: Invocation, state: State, frame: Frame): Outcome {
  const { words, direct } = invocation;
  const [first] = words;
  if (!first) return either(state);
  const { disk, declared } = frame.reading;
  const [base = UNKNOWN] = state.bases;
  const span = spanOver(words, first.span);
  const name = programName(first.text, disk);
  if (first.text.includes(UNKNOWN) || UNMATCHED_GLOB.test(name.base))
    cannotRead(frame, first.span, "the name of the program is computed");

  const bodies = direct && frame.reading.functions.size > 0 ? callFunctions(words, state, frame) : [];
  const isFunction = bodies.length > 0 && state.variables.get(`%function ${first.text}`)?.includes(UNKNOWN) === false;
  const unwrapped = isFunction ? undefined : WRAPPERS.get(name.known)?.(words, invocation.input);
  // A program of unknown origin may treat its arguments in any way, so all of them are guessed at.
  const own = !name.trusted || !unwrapped ? words : (unwrapped.own ?? [first]);
  const usage = readArguments(name.trusted ? programRow(name.known) : UNKNOWN_PROGRAM, isFunction ? [first] : own);
  const touched = touchFiles(usage, declared?.(words.map(({ text }) => text)), base, frame);
  for (const file of unwrapped?.reads ?? []) addFile(frame, file, base, "read");
  // A wrapper needs no rule of its own, so what it writes is checked like a redirect.
  for (const file of unwrapped?.writes ?? []) addFile(frame, file, base, "write", "redirect");

  let role = unwrapped?.role ?? (isFunction || isListed(first.text, HARMLESS) ? "harmless" : "command");
  if (role === "wrapper" && !name.trusted) role = "command";
  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  const spelled = name.trusted ? usage : readArguments(programRow(name.known), words);
  const { spellings, beforeUnknown } = spell(written, formsOf(words, name, spelled), touched.outside, disk.home);
  const command = addCommand(frame, state, span, written, {
    program: name.known,
    words: withoutGlobals(words, usage, true).map(({ text }) => text),
    role,
    spellings,
    beforeUnknown,
  });

  if (unwrapped?.doubt) cannotRead(frame, span, unwrapped.doubt);
  for (const script of touched.scripts) readScript(script, blurred(state), { ...frame, parent: command });
  let outcome = either(state);
  if (unwrapped) outcome = runInner(unwrapped, invocation, state, { ...frame, parent: command });
  else if (!isFunction) outcome = BUILTINS.get(first.text)?.(words, state, frame) ?? outcome;
  if (bodies.length === 0) return outcome;
  return either((isFunction ? bodies : [after(outcome), ...bodies]).reduce(join));
}
