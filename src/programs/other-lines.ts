// An option that the table does not list may take a value. In `npm --new x publish`, the subcommand is `x` or `publish`.
import { type Line, readLine } from "./line.js";

const MOST_LINES = 16;

/** Where the line has an unlisted option that a possible value follows. */
const doubtfulOptions = ({ options, words }: Line): number[] =>
  options
    .filter(
      ({ known, value, start, end }, index) =>
        !known && !value && options[index + 1]?.start !== start && /^[^-]/.test(words[end]?.text ?? ""),
    )
    .map(({ start }) => start);

/** The other ways to read a line. They only serve to find what is denied. */
export function otherLines(line: Line): Line[] {
  const [program] = line.levels;
  const found = [{ line, valued: [] as number[] }];
  for (const { line: from, valued } of found) {
    for (const start of doubtfulOptions(from)) {
      if (!program || start <= (valued.at(-1) ?? 0) || found.length >= MOST_LINES) continue;
      const more = [...valued, start];
      found.push({ line: readLine(program, line.words, more), valued: more });
    }
  }
  const all = found.length >= MOST_LINES && program ? [readLine(program, line.words, doubtfulOptions(line))] : [];
  return [...found.slice(1).map((each) => each.line), ...all];
}
