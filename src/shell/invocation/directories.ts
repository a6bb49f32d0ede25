// The builtins that change the working directory.

import { UNKNOWN } from "../../basics/unknown.js";
import { shellDirectory } from "../../paths/shell-path.js";
import { addFile, type Context } from "../context.js";
import { type EndStates, endsIn, joinEnds } from "../state/end-states.js";
import {
  lookUp,
  lookUpDirectoryStacks,
  type State,
  wasAssigned,
  withDirectoryStacks,
  withValues,
} from "../state/state.js";
import type { Word } from "../types.js";
import { type Builtin, hasOption, operandsOf, parseBuiltin } from "./builtin-arguments.js";

/** `physical`: links are resolved before `..`, as by `cd -P`. A `cd` to a directory that exists is taken to succeed. */
export function changeDirectory(target: Word, state: State, context: Context, physical = false): EndStates {
  const [directory = UNKNOWN] = state.directories;
  const searched = wasAssigned(state, "CDPATH") && !/^[/.]/.test(target.text);
  const { path, exists } = shellDirectory(context.disk, addFile(context, target, directory, "read"), physical);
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

export const cd: Builtin = (words, state, context) => {
  const parsed = parseBuiltin(words);
  const [operand] = operandsOf(parsed);
  const targets = !operand ? lookUp(state, "HOME") : operand.text === "-" ? lookUp(state, "OLDPWD") : [operand.text];
  const ends = changeToAny(targets, operand ?? (words[0] as Word), state, context, hasOption(parsed, "-P"));
  return operandsOf(parsed).length > 1 ? { ok: ends.ok, failed: state } : ends;
};

/** With options or no directory, `pushd` and `popd` shuffle the stack, and we lose track. */
function lost(state: State): EndStates {
  const directories = [...new Set([...state.directories, ...lookUpDirectoryStacks(state).flat(), UNKNOWN])];
  return endsIn({ ...withDirectoryStacks(state, undefined), directories });
}

export const pushd: Builtin = (words, state, context) => {
  if (words.length !== 2 || /^[-+]/.test(words[1]?.text ?? "")) return lost(state);
  const { ok, failed } = cd(words, state, context);
  const [directory = UNKNOWN] = state.directories;
  const pushed = withDirectoryStacks(
    ok,
    lookUpDirectoryStacks(state).map((stack) => [directory, ...stack]),
  );
  return { ok: pushed, failed: failed === ok ? pushed : failed };
};

export const popd: Builtin = (words, state) => {
  if (words.length > 1) return lost(state);
  return lookUpDirectoryStacks(state)
    .map(([top, ...rest]): EndStates => {
      // With nothing saved, it fails and the shell stays where it is.
      if (top === undefined) return endsIn(withDirectoryStacks(state, [[]]));
      if (top === UNKNOWN && rest.length === 0) return lost(state);
      const moved = withValues(withValues(state, "PWD", undefined), "OLDPWD", state.directories);
      return endsIn({ ...withDirectoryStacks(moved, [rest]), directories: [top] });
    })
    .reduce(joinEnds);
};
