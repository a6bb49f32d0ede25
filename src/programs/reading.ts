// The way into this folder: all that the table says of one command's words.

import { flatMap } from "../basics/lists.js";
import { findProgram } from "./catalog.js";
import { installs } from "./conventions.js";
import { type Declarations, withDeclaration } from "./declared.js";
import { mayBeMisread } from "./doubts.js";
import { type EffectOrUnknown, effectsOf } from "./effects.js";
import { givenIn, isNamed } from "./given.js";
import { type Line, NO_ROW, readLine, shapeOf, subcommandsOf } from "./line.js";
import type { Input, Started, Walk, WalkLine } from "./spec.js";
import { startedBy } from "./started.js";
import { type Usage, usageOf } from "./usage.js";
import { type Word, wordAt } from "./word.js";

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

const FETCHED_URL = /^(\w+\+)?(https?|ftp|ssh|git|svn):\/\/\S+$/i;

/** The URLs and machines that a command names. */
export function addressesOf({ line, usage, effects }: Reading): Word[] {
  const named = flatMap(usage.meanings, ({ meaning, word }) => meaning.hosts?.map((text) => wordAt(word, text)) ?? []);
  if (!effects.includes("remote-read") && !installs(subcommandsOf(line))) return named;
  // Most rows do not say which operands may be URLs, as in `pip install https://…`.
  const known = new Set(named.map(({ text }) => text));
  const urls = line.operands.map(({ word }) => word).filter(({ text }) => FETCHED_URL.test(text) && !known.has(text));
  return [...named, ...urls];
}

/** `hasInput` says that a pipe, a heredoc or a file is its standard input. */
export function walkOf({ line, usage }: Reading, input: Input, hasInput: boolean): Walk | undefined {
  const { command, options, operands } = line;
  if (!command.walks) return undefined;
  const sequence = options.map((option) => {
    const is = (...names: string[]): boolean => isNamed(option, names);
    return { is, value: option.value?.text, isAfterOperand: (operands[0]?.at ?? option.start) < option.start };
  });
  const given = givenIn(line, input);
  // Spelled out, because adding fields to a spread object costs more than all the rest here.
  const walkLine: WalkLine = {
    has: given.has,
    values: given.values,
    operands: given.operands,
    input: given.input,
    piped: given.piped,
    sequence,
    files: usage.files.filter(({ use, isOperand }) => isOperand && use !== "destination").map(({ name }) => name),
    operandsAfterDashes: operands.filter(({ isAfterDashes }) => isAfterDashes).map(({ word }) => word.text),
    hasInput,
    isUnsure:
      operands.some(({ word, isAfterDashes }) => word.loose && !isAfterDashes) ||
      (!command.otherOptions && options.some(({ known }) => !known)) ||
      mayBeMisread(line),
  };
  return command.walks(walkLine);
}

/** Under any version too, as in `lua5.4`. */
function isExactOnly(name: string): boolean {
  return (findProgram(name) ?? findProgram(name.replace(/(?<![\d.])[\d.]+$/, "")))?.command.approval === "exact";
}

/** How many of its first words stand for the command, as `npm run build` does. Undefined if only all of them do. */
export function approvalWidth({ levels, words }: Line, program: string): number | undefined {
  if (isExactOnly(program) || levels.some(({ command }) => command.approval === "exact")) return undefined;
  // A program that has subcommands is never approved without one.
  const widths = levels.map(
    ({ command }, depth) => depth + 1 + Number(command.approval ?? (command.subcommands ? 1 : 0)),
  );
  const width = Math.max(...widths);
  // `conda run python` is as bare as `python`.
  const lastWord = words[(levels.at(-1)?.at ?? 0) + width - levels.length];
  return width > levels.length && isExactOnly(lastWord?.text ?? "") ? undefined : width;
}
