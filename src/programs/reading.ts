// The way into this folder: all that the table says of one command's words.
import { findProgram } from "./catalog.js";
import { type Declarations, withDeclaration } from "./declared.js";
import { type EffectOrUnknown, effectsOf } from "./effects.js";
import { type Line, NO_ROW, readLine, shapeOf } from "./line.js";
import type { Input, Started } from "./spec.js";
import { startedBy } from "./started.js";
import { type Usage, usageOf } from "./usage.js";
import type { Word } from "./word.js";

export type Reading = { line: Line; usage: Usage; started: Started | undefined; effects: EffectOrUnknown[] };

export const NO_INPUT: Input = () => undefined;

export function readingOf(line: Line, input: Input): Reading {
  const started = startedBy(line, input);
  // Where a function has found the script, as for `bash -c`, the operands are that script and its arguments.
  const usage = usageOf(started && line.command.starts ? { ...line, operands: [] } : line, input);
  return { line, usage, started, effects: effectsOf(line, usage, started) };
}

/** `name` is the program as the table would know it. */
export function readCommand(name: string, words: readonly Word[], input: Input, declarations?: Declarations): Reading {
  const line = readLine(findProgram(name) ?? { name, command: NO_ROW }, words);
  return readingOf(declarations ? withDeclaration(line, declarations) : line, input);
}

/** For a program of unknown origin, such as `./cat`, which may treat its arguments in any way. */
export const guessedUsage = (words: readonly Word[]): Usage =>
  usageOf(readLine({ name: "", command: NO_ROW }, words), NO_INPUT);

/** Whether the command's input is code, as in `python3 -`, so that its words do not say what it will run. */
export function runsItsInput({ line, usage, started }: Reading): boolean {
  if (!line.command.runsInput || started?.commands?.length || started?.scripts?.length) return false;
  const script = shapeOf(line).first;
  // Null says that an option gave the script instead.
  if (script === null) return false;
  const operand = usage.words.find(({ isOperand }) => isOperand)?.word.text ?? "-";
  return script === undefined || /^(-|\/dev\/(stdin|fd\/\d+))$/.test(operand);
}
