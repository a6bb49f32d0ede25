// The commands that change the shell itself: its directory, variables and options.

import { UNKNOWN } from "../../basics/unknown.js";
import { shellDirectory } from "../../paths/shell-path.js";
import { assign, assignWord, reportCommandInSubscript } from "../assign.js";
import { addFile, type Context, cannotRead, interpretScript } from "../context.js";
import { shifted, withParameters } from "../lists.js";
import { type Argument, byName, isListed, parseArguments } from "../options.js";
import {
  type EndStates,
  endsIn,
  joinEnds,
  lookUp,
  OPAQUE,
  type State,
  TAINT,
  UNKNOWN_VALUES,
  WIDE_GLOBS,
  withNote,
  withUnsureVariables,
  withValues,
} from "../state.js";
import type { Word } from "../types.js";

/** Beside a real command, these need no rule of their own. */
export const HARMLESS = `cd pushd popd export set read test [ true false : exit break continue return shift wait
  local declare typeset readonly unset`;

/** The operators of `test` whose operand is a file. */
export const FILE_TEST = /^-([b-hkprsuwxGLNOS]|nt|ot|ef)$/;

const DIRECTORY_STACK = "%pushed";

/** `state` has one directory. */
type Builtin = (words: readonly Word[], state: State, context: Context) => EndStates;

const parse = (words: readonly Word[], valued = ""): Argument[] =>
  parseArguments(words, 1, (option) => (isListed(option, valued) ? "value" : undefined));
const valuesOf = (parsed: readonly Argument[], wanted: string | undefined): Word[] =>
  parsed.flatMap(({ option, value }) => (value && option === wanted ? [value] : []));
const has = (parsed: readonly Argument[], list: string): boolean => parsed.some(({ option }) => isListed(option, list));

export function changeDirectory(target: Word, state: State, context: Context, physical = false): EndStates {
  const [directory = UNKNOWN] = state.directories;
  const searched = state.variables.has("CDPATH") && !/^[/.]/.test(target.text);
  const { path, exists } = shellDirectory(context.analysis.disk, addFile(context, target, directory, "read"), physical);
  const moved = withValues(withValues(state, "PWD", undefined), "OLDPWD", [directory]);
  const ok = { ...moved, directories: searched ? [path, UNKNOWN] : [path] };
  return { ok, failed: exists ? ok : state };
}

function changeToAny(
  targets: readonly string[],
  at: Word,
  state: State,
  context: Context,
  physical = false,
): EndStates {
  return targets.map((text) => changeDirectory({ ...at, text }, state, context, physical)).reduce(joinEnds);
}

const cd: Builtin = (words, state, context) => {
  const parsed = parse(words);
  const [operand] = valuesOf(parsed, undefined);
  const targets = !operand ? lookUp(state, "HOME") : operand.text === "-" ? lookUp(state, "OLDPWD") : [operand.text];
  const ends = changeToAny(targets, operand ?? (words[0] as Word), state, context, has(parsed, "-P"));
  return valuesOf(parsed, undefined).length > 1 ? { ok: ends.ok, failed: state } : ends;
};

/** With options or no directory, `pushd` and `popd` shuffle the stack, and we lose track. */
const lost = (state: State): EndStates =>
  endsIn({ ...withValues(state, DIRECTORY_STACK, undefined), directories: [...state.directories, UNKNOWN] });

const pushd: Builtin = (words, state, context) => {
  if (words.length !== 2 || /^[-+]/.test(words[1]?.text ?? "")) return lost(state);
  const { ok, failed } = cd(words, state, context);
  const pushed = withValues(
    ok,
    DIRECTORY_STACK,
    lookUp(state, DIRECTORY_STACK).map((rest) => `${state.directories[0]}\n${rest}`),
  );
  return { ok: pushed, failed: failed === ok ? pushed : failed };
};

const popd: Builtin = (words, state) => {
  const stacks = lookUp(state, DIRECTORY_STACK);
  if (words.length > 1 || stacks.includes(UNKNOWN)) return lost(state);
  const popped = withValues(
    state,
    DIRECTORY_STACK,
    stacks.map((stack) => stack.slice(stack.indexOf("\n") + 1)),
  );
  return endsIn({
    ...withValues(popped, "OLDPWD", state.directories),
    directories: stacks.flatMap((stack) => stack.split("\n", 1)),
  });
};

/** Sets each variable that the words name. A computed name may be any variable. */
function setNamed(names: readonly Word[], values: readonly string[], state: State, context: Context): State {
  return names.reduce((next, { text, span }) => {
    reportCommandInSubscript(text, span, context);
    const [name = ""] = text.split("[", 1);
    return name.includes(UNKNOWN)
      ? withNote(withUnsureVariables(next), TAINT, "a computed name")
      : assign(next, name, values, span, context);
  }, state);
}

/** Bash expands an array's list once more if it came in quotes, as in `declare -a 'a=($(…))'`. */
const QUOTED_LIST = /^\w+\+?=\(.*(`|[$<>]\()/s;

const declare: Builtin = (words, state, context) => {
  const parsed = parse(words);
  const program = words[0]?.text;
  if (has(parsed, "-f -F -p") || (program === "local" && !context.inFunction)) return endsIn(state);
  // A name reference or a case or integer attribute changes what later assignments do.
  let next = program !== "export" && has(parsed, "-n -i -l -u -c") ? withNote(state, OPAQUE) : state;
  if (program !== "export" && has(parsed, "-n")) next = withNote(next, TAINT, "a name reference");
  for (const word of valuesOf(parsed, undefined)) {
    const name = word.text.replace(/\+?=.*/s, "");
    reportCommandInSubscript(word.text, word.span, context);
    if (QUOTED_LIST.test(word.text)) interpretScript(word, next, context);
    if (name !== word.text && !name.includes(UNKNOWN)) next = assignWord(next, word, context);
    else if (name.includes(UNKNOWN) || (program !== "export" && program !== "readonly")) {
      next = setNamed([{ ...word, text: name }], UNKNOWN_VALUES, next, context);
    }
    if (program === "readonly" || has(parsed, "-r")) next = withNote(next, `%readonly ${name}`);
  }
  return endsIn(next);
};

/** For a builtin that stores what it reads in the variables named by its operands, or by one option. */
const stores =
  (valued: string, option: string | undefined, alsoOperands: boolean): Builtin =>
  (words, state, context) => {
    const parsed = parse(words, valued);
    if (has(parsed, "-C")) cannotRead(context, (words[0] as Word).span, "it runs a callback");
    const names = [...(option ? valuesOf(parsed, option) : []), ...(alsoOperands ? valuesOf(parsed, undefined) : [])];
    return endsIn(setNamed(names, UNKNOWN_VALUES, state, context));
  };

const unset: Builtin = (words, state, context) => {
  const parsed = parse(words);
  const names = valuesOf(parsed, undefined);
  const next = names.reduce((current, { text }) => withValues(current, `%function ${text}`, undefined), state);
  return endsIn(has(parsed, "-f") ? next : setNamed(names, [""], next, context));
};

/** Options alone leave the parameters as they are. */
const set: Builtin = (words, state) => {
  if (words[1]?.text === "--") return endsIn(withParameters(state, words.slice(2)));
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

/** Makes unknown what an arithmetic expression may assign to. */
export function afterArithmetic(text: string, at: Word["span"], state: State, context: Context): State {
  const names = new Set(text.match(/[a-z_]\w*/gi));
  const values = [...names].flatMap((name) => state.variables.get(name) ?? []);
  for (const value of values) reportCommandInSubscript(value, at, context);
  const assigns = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/;
  if (values.some((value) => assigns.test(value))) return withUnsureVariables(state);
  return assigns.test(text)
    ? [...names].reduce((next, name) => assign(next, name, UNKNOWN_VALUES, at, context), state)
    : state;
}

const unreadableWith =
  (options: string, detail: string): Builtin =>
  (words, state, context) => {
    if (has(parse(words), options)) cannotRead(context, (words[0] as Word).span, detail);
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
    return endsIn(/^\d+$/.test(count) ? shifted(state, Number(count)) : withParameters(state, undefined));
  },
  shopt: (words, state) => {
    const onlyGlobs = words.slice(1).every(({ text }) => /^-|glob/.test(text));
    return endsIn(withNote(onlyGlobs ? state : withNote(state, OPAQUE), WIDE_GLOBS));
  },
  "source .": (_, state) => endsIn(withUnsureVariables(state)),
  "hash enable": unreadableWith("-p -f -n", "it changes which program a name runs"),
  compgen: unreadableWith("-C -F -W", "it may run a command"),
  exit: (words, state) => endsIn(words.length <= 2 ? { ...state, ended: true } : state),
  "break continue return": jump,
};

export const BUILTINS = byName(ROWS);
