// The commands that change the shell itself: its directory, variables and options.

import { UNKNOWN } from "../../basics/unknown.js";
import { each } from "../../programs/spec.js";
import { afterArithmetic, reportCommandInSubscript } from "../assign.js";
import { addFile, cannotRead } from "../context.js";
import { endsIn } from "../state/end-states.js";
import { listOf, shifted } from "../state/lists.js";
import {
  lookUpParameters,
  withHiddenWrites,
  withParameters,
  withUnsureVariables,
  withWideGlobs,
} from "../state/state.js";
import type { Word } from "../types.js";
import { type Builtin, hasOption, parseBuiltin } from "./builtin-arguments.js";
import { declare, stores, unset } from "./declarations.js";
import { cd, popd, pushd } from "./directories.js";

/** Beside a real command, these need no rule of their own. */
export const HARMLESS: ReadonlySet<string> = new Set([
  "cd",
  "pushd",
  "popd",
  "export",
  "set",
  "read",
  "test",
  "[",
  "true",
  "false",
  ":",
  "exit",
  "break",
  "continue",
  "return",
  "shift",
  "wait",
  "local",
  "declare",
  "typeset",
  "readonly",
  "unset",
]);

/** The operators of `test` whose operand is a file. */
export const FILE_TEST = /^-([b-hkprsuwxGLNOS]|nt|ot|ef)$/;

/** Options alone leave the parameters as they are. */
const set: Builtin = (words, state) => {
  if (words[1]?.text === "--") return endsIn(withParameters(state, [listOf(words.slice(2))]));
  const isOption = ({ text }: Word, at: number): boolean =>
    /^[-+]\w+$/.test(text) || /^[-+]\w*o$/.test(words[at]?.text ?? "");
  return endsIn(words.slice(1).every(isOption) ? state : withParameters(state, undefined));
};

const test: Builtin = (words, state, context) => {
  for (const [index, word] of words.entries()) {
    const [before = "", following = ""] = [words[index - 1]?.text, words[index + 1]?.text];
    if (before === "-v") reportCommandInSubscript(word.text, word.span, context);
    if (FILE_TEST.test(before) || /^-(nt|ot|ef)$/.test(following))
      addFile(context, word, state.directories[0] ?? UNKNOWN, "read");
  }
  return endsIn(state);
};

const unreadableWith =
  (options: readonly string[], detail: string): Builtin =>
  (words, state, context) => {
    if (hasOption(parseBuiltin(words), ...options)) cannotRead(context, (words[0] as Word).span, detail);
    return endsIn(state);
  };

const jump: Builtin = (_, state, context) => {
  context.analysis.jumps.push(state);
  return endsIn(state);
};

const ROWS: Record<string, Builtin> = {
  cd,
  pushd,
  popd,
  ...each(["export", "declare", "typeset", "local", "readonly"], declare),
  unset,
  ...each(["test", "["], test),
  read: stores("-a", true),
  ...each(["mapfile", "readarray"], stores(undefined, true)),
  getopts: stores(undefined, true),
  printf: stores("-v", false),
  wait: stores("-p", false),
  let: (words, state, context) =>
    endsIn(
      words.slice(1).reduce((next, { text, span }) => {
        reportCommandInSubscript(text, span, context);
        return afterArithmetic(text, span, next, context);
      }, state),
    ),
  set,
  shift: (words, state) => {
    const count = words[1]?.text ?? "1";
    return endsIn(
      withParameters(state, /^\d+$/.test(count) ? shifted(lookUpParameters(state), Number(count)) : undefined),
    );
  },
  shopt: (words, state) => {
    const onlyGlobs = words.slice(1).every(({ text }) => /^-|glob/.test(text));
    return endsIn(withWideGlobs(onlyGlobs ? state : withHiddenWrites(state)));
  },
  ...each<Builtin>(["source", "."], (_, state) => endsIn(withUnsureVariables(state))),
  ...each(["hash", "enable"], unreadableWith(["-p", "-f", "-n"], "it changes which program a name runs")),
  compgen: unreadableWith(["-C", "-F", "-W"], "it may run a command"),
  exit: (words, state) => endsIn(words.length <= 2 ? { ...state, ended: true } : state),
  ...each(["break", "continue", "return"], jump),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries(ROWS));
