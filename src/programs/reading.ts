// The way into this folder: all that the table says of one command's words.
import { findProgram } from "./catalog.js";
import { type Declarations, declaredRow, isDeclarable } from "./declared.js";
import { type Line, NO_ROW, readLine } from "./line.js";
import type { Input, Started } from "./spec.js";
import { startedBy } from "./started.js";
import { type Usage, usageOf } from "./usage.js";
import type { Word } from "./word.js";

export type Reading = { line: Line; usage: Usage; started: Started | undefined };

export const NO_INPUT: Input = () => undefined;

/** `name` is the program as the table would know it. */
export function readCommand(name: string, words: readonly Word[], input: Input, declarations?: Declarations): Reading {
  let line = readLine(findProgram(name) ?? { name, command: NO_ROW }, words);
  const declared = declarations && declaredRow(declarations, words);
  if (declared && isDeclarable(line.command)) line = { ...line, command: { ...line.command, ...declared } };
  const started = startedBy(line, input);
  // Where a function has found the script, as for `bash -c`, the operands are that script and its arguments.
  const usage = usageOf(started && line.command.starts ? { ...line, operands: [] } : line, input);
  return { line, usage, started };
}

/** For a program of unknown origin, such as `./cat`, which may treat its arguments in any way. */
export const guessedUsage = (words: readonly Word[]): Usage =>
  usageOf(readLine({ name: "", command: NO_ROW }, words), NO_INPUT);
