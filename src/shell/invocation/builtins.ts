// The commands that change the shell itself: its directory, variables and options.

import { UNKNOWN } from "../../basics/unknown.js";
import { afterArithmetic, reportCommandInSubscript } from "../assign.js";
import { addFile, cannotRead } from "../context.js";
import { byName } from "../options.js";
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
export const HARMLESS = `cd pushd popd export set read test [ true false : exit break continue return shift wait
  local declare typeset readonly unset`;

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
  (options: string, detail: string): Builtin =>
  (words, state, context) => {
    if (hasOption(parseBuiltin(words), options)) cannotRead(context, (words[0] as Word).span, detail);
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
  "export declare typeset local readonly": declare,
  unset,
  "test [": test,
  read: stores("-a -d -i -n -N -p -t -u", "-a", true),
  "mapfile readarray": stores("-d -n -O -s -u -C -c", undefined, true),
  getopts: stores("", undefined, true),
  printf: stores("-v", "-v", false),
  wait: stores("-p", "-p", false),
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
  "source .": (_, state) => endsIn(withUnsureVariables(state)),
  "hash enable": unreadableWith("-p -f -n", "it changes which program a name runs"),
  compgen: unreadableWith("-C -F -W", "it may run a command"),
  exit: (words, state) => endsIn(words.length <= 2 ? { ...state, ended: true } : state),
  "break continue return": jump,
};

export const BUILTINS = byName(ROWS);
