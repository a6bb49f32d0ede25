// What the builtins share: their type, and how they read their arguments.

import type { Context } from "../context.js";
import { type Argument, isListed, parseArguments } from "../options.js";
import type { EndStates } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { Word } from "../types.js";

/** `state` has one directory. */
export type Builtin = (words: readonly Word[], state: State, context: Context) => EndStates;

/** `valued` lists the options that take a value. */
export const parseBuiltin = (words: readonly Word[], valued = ""): Argument[] =>
  parseArguments(words, 1, (option) => (isListed(option, valued) ? "value" : undefined));

export const valuesOf = (parsed: readonly Argument[], wanted: string | undefined): Word[] =>
  parsed.flatMap(({ option, value }) => (value && option === wanted ? [value] : []));

export const operandsOf = (parsed: readonly Argument[]): Word[] => valuesOf(parsed, undefined);

export const hasOption = (parsed: readonly Argument[], list: string): boolean =>
  parsed.some(({ option }) => isListed(option, list));
