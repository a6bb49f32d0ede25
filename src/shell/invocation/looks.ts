// Commands that only look at a file: they show that it is there, or its size and mode, and nothing of what it holds.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Command } from "../../programs/spec.js";
import type { Analysis, Context } from "../context.js";
import { pathOf } from "../path-of.js";
import { type EndStates, endsIn } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { Look } from "../types.js";

/** `raw` is the argument as it is written. Undefined where the command does more than look. */
export function lookAt(raw: string, how: Command["onlyLooks"], context: Context): Look | undefined {
  const { pipe, inSubstitution, inFunction } = context;
  const isHandedOn = how !== "tests" && (pipe !== undefined || inSubstitution || inFunction);
  return how && { isMatched: /[*?[]/.test(raw), isHandedOn };
}

/** The same for `a` and `./a`. */
export const testedPath = (context: Context, name: string, directory: string): string =>
  pathOf(context, name.replace(/^\.\/(?=[^/])/, ""), directory);

/** The states after a test with these words. `-f a` fails where there is no such file, and `! -f a` succeeds there. */
export function afterTest(words: readonly string[], state: State, context: Context): EndStates {
  const isNegated = words[0] === "!";
  const [operator = "", name, ...more] = words.slice(isNegated ? 1 : 0);
  const [directory, ...others] = state.directories;
  if (!/^-[ef]$/.test(operator) || !name || !directory || more.length + others.length > 0) return endsIn(state);
  const without = { ...state, missing: testedPath(context, name, directory) };
  return isNegated ? { ok: without, failed: state } : { ok: state, failed: without };
}

/** A look counts as a read after all, if the name that it shows could be opened by something else in the call. */
export function dropDoubtfulLooks({ files, commands, unreadable, opensHandedNames }: Analysis): void {
  const looked = files.filter(({ look }) => look);
  if (looked.length === 0) return;
  const opensAny =
    opensHandedNames || unreadable.length > 0 || files.some(({ path, look }) => !look && path.includes(UNKNOWN));
  const onlyReads = commands.every(({ effects }) => effects.every((effect) => effect === "read"));
  for (const file of looked)
    if (opensAny || file.path.includes(UNKNOWN) || (file.look?.isHandedOn && !onlyReads)) file.look = undefined;
}
