// A command's words, sorted by its row into subcommands, options and operands.
import { flatMap } from "../basics/lists.js";
import { findRow, type NamedRow } from "./names.js";
import { exactOption, type Style } from "./option-index.js";
import { type GivenOption, readOption, takesRest } from "./read-option.js";
import type { Command, Operands, Option, Use } from "./spec.js";
import type { Word } from "./word.js";

/** The program or one of its subcommands, and where its name stands among the words. */
export type Level = Pick<NamedRow, "name" | "command" | "isGuessed"> & { at: number };

export type Operand = { word: Word; at: number; isAfterDashes: boolean };

export type Line = {
  words: readonly Word[];
  /** Whether the program is in the table. */
  isKnown: boolean;
  /** The program, then each subcommand. */
  levels: Level[];
  /** The last level's row. */
  command: Command;
  options: GivenOption[];
  operands: Operand[];
  /** The words of a command that it starts, where those take the place of operands. */
  rest: { use: Use; words: Word[]; at: number } | undefined;
};

/** The row of a program or a subcommand that is not in the table. */
export const NO_ROW: Command = {};

const WITHOUT_END_OF_OPTIONS: readonly Style[] = ["powershell", "cmd", "windows"];

export const subcommandsOf = ({ levels }: Line): string[] => levels.slice(1).map(({ name }) => name);

export type Shape = NonNullable<Option["changes"]>;

/** What the operands are, given the options. */
export function shapeOf({ command, options }: Pick<Line, "command" | "options">): Shape {
  if (!options.some(({ known }) => known?.changes)) return command;
  const changing = flatMap(options, ({ known }) => (known?.changes ? [known] : []));
  return Object.assign({}, command, ...changing.sort((a, b) => a.rank - b.rank).map(({ changes }) => changes));
}

export function useOfOperand(
  { first, operands, afterDashes }: Operands,
  position: number,
  isAfterDashes: boolean,
): Use {
  if (isAfterDashes && afterDashes) return afterDashes;
  if (first && position === 0) return first;
  return operands?.[first ? position - 1 : position] ?? operands?.at(-1) ?? "guess";
}

/** In PowerShell an unnamed argument is the value of the first parameter that is still free. */
function fillPositions(line: Line, positions: readonly string[]): void {
  const free = positions.filter((name) => !line.options.some(({ known }) => known?.names.includes(name)));
  for (const [position, { word, at }] of line.operands.splice(0).entries()) {
    const name = free[position] ?? free.at(-1) ?? "-Path";
    const known = exactOption([line.command], name);
    line.options.push({ name, known, value: word, rest: undefined, start: at, end: at + 1 });
  }
}

/** `written[0]` is the program. At each place in `flipped`, an option takes the next word if its row says not, and the reverse. */
export function readLine(
  program: Pick<NamedRow, "name" | "command">,
  written: readonly Word[],
  flipped: readonly number[] = [],
): Line {
  let { command } = program;
  const words = command.prepare?.(written) ?? written;
  const levels: Level[] = [{ name: program.name, command, at: 0 }];
  const line: Line = {
    words,
    isKnown: command !== NO_ROW,
    levels,
    command,
    options: [],
    operands: [],
    rest: undefined,
  };
  let scope = [command];
  let style: Style = command.style ?? "clusters";
  let takesOptions = true;
  let isAfterDashes = false;

  /** Says whether the word named a subcommand. */
  function enterSubcommand({ text }: Word, at: number): boolean {
    if (!command.subcommands || line.operands.length > 0) return false;
    const hasOperands = command.operands !== undefined;
    // `npm -- publish` still publishes, but `git stash -- list` stashes a file.
    const row = isAfterDashes && hasOperands ? undefined : findRow(command.subcommands, text);
    if (!row && hasOperands) return false;
    command = line.command = row?.command ?? NO_ROW;
    levels.push({ name: row?.name ?? text, command, at, isGuessed: row?.isGuessed });
    scope = [command, ...scope.filter(({ sharesOptions }) => sharesOptions)];
    style = command.style ?? style;
    // Where options are shared, one parser reads the whole line, and `--` has ended them for good.
    if (scope.length === 1) [takesOptions, isAfterDashes] = [true, false];
    return true;
  }

  for (let at = 1; at < words.length; at++) {
    const word = words[at] as Word;
    if (takesOptions && word.text === "--" && !WITHOUT_END_OF_OPTIONS.includes(style)) {
      [takesOptions, isAfterDashes] = [false, true];
      continue;
    }
    const options = takesOptions ? readOption(scope, style, words, at) : undefined;
    const last = options?.at(-1);
    if (options && last && !(command.dashedOperands && options.some(({ known }) => !known))) {
      if (flipped.includes(at))
        Object.assign(
          last,
          last.end > at + 1 ? { value: undefined, end: at + 1 } : { value: words[at + 1], end: at + 2 },
        );
      for (const option of options) line.options.push(option);
      if (last.known?.endsOptions) takesOptions = false;
      at = last.end - 1;
    } else if (!enterSubcommand(word, at)) {
      // Only the first few operands can start a command, and a line may have thousands.
      const position = line.operands.length;
      const use = position < 4 || command.afterDashes ? useOfOperand(shapeOf(line), position, isAfterDashes) : "text";
      if (takesRest(use)) {
        line.rest = { use, words: words.slice(at), at };
        break;
      }
      line.operands.push({ word, at, isAfterDashes });
      if (command.optionsFirst) takesOptions = false;
    }
  }
  if (command.positions) fillPositions(line, command.positions);
  return line;
}
