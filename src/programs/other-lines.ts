// An option that the table does not list may take a value. In `npm --new x publish`, the subcommand is `x` or `publish`.
// The same goes for a listed option that the program may read in another way.
import { isDoubtful } from "./doubts.js";
import { type Line, readLine } from "./line.js";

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

/** The other ways to read a line. They only serve to find what is denied. */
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
