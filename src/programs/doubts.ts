// Where a program's own parser may read a line otherwise than we do. Each of these has turned a read into something else.
import { isNamed } from "./given.js";
import type { Line } from "./line.js";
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
export const isDoubtful = (line: Line, option: GivenOption): boolean =>
  hasDashedValue(option) || isUnsureAhead(line, option);

/** In `xz -t -z a` the last mode wins, and in other programs the first does. */
function hasTwoModes({ options, command }: Line): boolean {
  const given = command.modes?.filter((mode) => options.some((option) => isNamed(option, [mode]))) ?? [];
  return given.length > 1;
}

export const mayBeMisread = (line: Line): boolean =>
  line.options.some((option) => isDoubtful(line, option)) || hasTwoModes(line);
