// What the builtins share: their type, and how they read their arguments.

import { findProgram } from "../../programs/catalog.js";
import { isNamed } from "../../programs/given.js";
import { type Line, NO_ROW, readLine } from "../../programs/line.js";
import type { Context } from "../context.js";
import type { EndStates } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { Word } from "../types.js";

/** `state` has one directory. */
export type Builtin = (words: readonly Word[], state: State, context: Context) => EndStates;

export function parseBuiltin(words: readonly Word[]): Line {
  const name = words[0]?.text ?? "";
  return readLine(findProgram(name) ?? { name, command: NO_ROW }, words);
}

export const valuesOf = ({ options }: Line, name: string): Word[] =>
  options.flatMap((option) => (option.value && isNamed(option, [name]) ? [option.value] : []));

export const operandsOf = ({ operands }: Line): Word[] => operands.map(({ word }) => word);

export const hasOption = ({ options }: Line, ...names: string[]): boolean =>
  options.some((option) => isNamed(option, names));
