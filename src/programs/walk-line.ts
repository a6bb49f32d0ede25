// Asks a row what its command walks.
import { mayBeMisread } from "./doubts.js";
import { givenIn, isNamed } from "./given.js";
import type { Reading } from "./reading.js";
import type { Input, Walk, WalkLine } from "./spec.js";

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
