// Where a program's own parser may read a line otherwise than we do. Each of these has turned a read into something else.

import { isNamed } from "./given.js";
import { type Line, readLine } from "./line.js";
import type { GivenOption } from "./read-option.js";

/** A lone dash, a negative number, `->` and a sentence are values to every parser. */
const LIKE_AN_OPTION = /^-(-$|[a-z]|-[a-z][^\s=]*(=|$))/i;

/** In `npm --tag --scope ls run build`, npm gives `--tag` no value. Then `ls` is the scope, and the subcommand is `run`. */
const hasDashedValue = ({ known, value, rest, start, end }: GivenOption): boolean =>
  end > start + 1 && !rest && !known?.takesDashed && !known?.takesNext && LIKE_AN_OPTION.test(value?.text ?? "");

/** In `pnpm --depth build ls`, pnpm does not know `--depth` yet, so it runs the script `build`. */
function isUnsureAhead({ levels, words }: Line, option: GivenOption): boolean {
  const { start, end, value } = option;
  const above = levels.filter(({ at }) => at < start);
  if (above.length === levels.length) return false;
  const isInOneWord = value !== undefined && end === start + 1 && Boolean(words[start]?.text.includes("="));
  const isShared = above.some(({ command }) => command.sharesOptions);
  return isShared && !isInOneWord && !above.some(({ command }) => isNamed(option, command.ahead ?? []));
}

/** Whether the program may differ from the row on whether this option takes the next word. */
const isDoubtful = (line: Line, option: GivenOption): boolean => hasDashedValue(option) || isUnsureAhead(line, option);

/** In `xz -t -z a` the last mode wins, and in other programs the first does. */
function hasTwoModes({ options, command }: Line): boolean {
  const given = command.modes?.filter((mode) => options.some((option) => isNamed(option, [mode]))) ?? [];
  return given.length > 1;
}

export const mayBeMisread = (line: Line): boolean =>
  line.options.some((option) => isDoubtful(line, option)) || hasTwoModes(line);

const MOST_LINES = 16;

/** Where the line has an option that may or may not take the word after it. */
const doubtfulOptions = (line: Line): number[] =>
  line.options
    .filter((option, index) => {
      const { known, value, start, end } = option;
      if (line.options[index + 1]?.start === start) return false;
      if (end > start + 1) return isDoubtful(line, option);
      return !value && /^[^-]/.test(line.words[end]?.text ?? "") && (!known || isDoubtful(line, option));
    })
    .map(({ start }) => start);

/**
 * The other ways to read a line. They only serve to find what is denied. An option that the table does not list may
 * take a value: in `npm --new x publish`, the subcommand is `x` or `publish`.
 */
export function otherLines(line: Line): Line[] {
  const [program] = line.levels;
  const found = [{ line, flipped: [] as number[] }];
  for (const { line: from, flipped } of found) {
    for (const start of doubtfulOptions(from)) {
      if (!program || start <= (flipped.at(-1) ?? 0) || found.length >= MOST_LINES) continue;
      const more = [...flipped, start];
      found.push({ line: readLine(program, line.words, more), flipped: more });
    }
  }
  const all = found.length >= MOST_LINES && program ? [readLine(program, line.words, doubtfulOptions(line))] : [];
  return [...found.slice(1).map((each) => each.line), ...all];
}
