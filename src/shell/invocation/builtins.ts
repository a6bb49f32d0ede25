// The commands that change the shell itself: its directory, variables and options.

import { UNKNOWN } from "../../basics/unknown.js";
import { each } from "../../programs/spec.js";
import { afterArithmetic, reportCommandInSubscript } from "../assign.js";
import { addFile, cannotRead } from "../context.js";
import { endsIn } from "../state/end-states.js";
import { GLOB_OPTIONS, NULLGLOB, WIDEST } from "../state/glob-options.js";
import { LISTS, listOf, shifted } from "../state/lists.js";
import {
  lookUpParameters,
  withHiddenWrites,
  withParameters,
  withPossibleGlobOptions,
  withUnsureVariables,
} from "../state/state.js";
import type { Word } from "../types.js";
import { type Builtin, hasOption, operandsOf, parseBuiltin } from "./builtin-arguments.js";
import { declare, stores, unset } from "./declarations.js";
import { cd, popd, pushd } from "./directories.js";
import { afterTest, lookAt } from "./looks.js";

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

/** The words after the options become the parameters. Options alone leave them as they are. */
const set: Builtin = (words, state) => {
  const isOption = ({ text }: Word, at: number): boolean =>
    at === 0 || /^[-+]\w+$/.test(text) || /^[-+]\w*o$/.test(words[at - 1]?.text ?? "");
  const first = words.findIndex((word, at) => !isOption(word, at));
  const text = words[first]?.text;
  if (text === undefined) return endsIn(state);
  const list = listOf(words.slice(text === "--" ? first + 1 : first));
  const mayBeOption = text !== "--" && /^[-+\0]/.test(text);
  return endsIn(
    withParameters(state, mayBeOption ? LISTS.union(lookUpParameters(state), [list, ...LISTS.unknown]) : [list]),
  );
};

const shopt: Builtin = (words, state) => {
  const parsed = parseBuiltin(words);
  const names = operandsOf(parsed).map(({ text }) => text);
  const next = names.every((name) => name.includes("glob")) ? state : withHiddenWrites(state);
  if (names.some((name) => name.includes(UNKNOWN)))
    return endsIn(withPossibleGlobOptions(withPossibleGlobOptions(next, WIDEST), NULLGLOB));
  const named = names.reduce((all, name) => all | (GLOB_OPTIONS.get(name) ?? 0), 0);
  const [on, off] = [hasOption(parsed, "-s"), hasOption(parsed, "-u")];
  if (on === off || hasOption(parsed, "-o")) return endsIn(next);
  const changed = next.globOptions.map((options) => (on ? options | named : options & ~named));
  return endsIn({ ...next, globOptions: [...new Set(changed)] });
};

const test: Builtin = (words, state, context) => {
  for (const [index, word] of words.entries()) {
    const [before = "", following = ""] = [words[index - 1]?.text, words[index + 1]?.text];
    if (before === "-v") reportCommandInSubscript(word.text, word.span, context);
    if (FILE_TEST.test(before) || /^-(nt|ot|ef)$/.test(following))
      addFile(context, word, state.directories[0] ?? UNKNOWN, "read", undefined, {
        look: state.taintedBy ? undefined : lookAt(word.raw, "tests", context),
      });
  }
  const texts = words.map(({ text }) => text);
  return afterTest(texts.slice(1, texts[0] === "[" ? -1 : undefined), state, context);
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
  shopt,
  ...each<Builtin>(["source", "."], (_, state) => endsIn(withUnsureVariables(state))),
  ...each(["hash", "enable"], unreadableWith(["-p", "-f", "-n"], "it changes which program a name runs")),
  compgen: unreadableWith(["-C", "-F", "-W"], "it may run a command"),
  exit: (words, state) => endsIn(words.length <= 2 ? { ...state, ended: true } : state),
  ...each(["break", "continue", "return"], jump),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries(ROWS));
