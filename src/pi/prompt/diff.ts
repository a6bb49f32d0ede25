// Two texts as the lines of a diff that are safe to print.
import { visible } from "../../report/printable.js";
import type { DiffTools } from "../host.js";

/** A gap stands for lines that are left out. `number` is empty where it is not known. */
export type DiffLine = { sign: "+" | "-" | " " | "gap"; number: string; text: string };

export const GAP: DiffLine = { sign: "gap", number: "", text: "…" };

const CONTEXT = 3;

/** Matching lines up takes the square of their differences in time, and Pi cannot draw meanwhile. */
export const MOST_DIFFERENCES = 2000;

export const isChanged = ({ sign }: DiffLine): boolean => sign === "+" || sign === "-";

export const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** A tab is three spaces, as in Pi's own diffs. */
const shown = (text: string): string => visible(text.replaceAll("\t", "   "));

/** An estimate. It counts pairs of neighbours, so that lines which only moved count too. */
function differences(before: string[], after: string[]): number {
  const surplus = new Map<string, number>();
  for (const [lines, by] of [[before, 1] as const, [after, -1] as const])
    lines.forEach((line, at) => {
      const pair = `${lines[at - 1]}\n${line}`;
      surplus.set(pair, (surplus.get(pair) ?? 0) + by);
    });
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

/** All that lies between the first and the last difference, as removed and then as added. */
function asOneBlock(before: string[], after: string[]): DiffLine[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const part = (sign: DiffLine["sign"], lines: string[], from: number, to: number): DiffLine[] =>
    lines.slice(from, to).map((text, at) => ({ sign, number: `${from + at + 1}`, text: shown(text) }));
  const end = before.length - tail;
  return [
    ...part(" ", before, Math.max(0, head - CONTEXT), head),
    ...part("-", before, head, end),
    ...part("+", after, head, after.length - tail),
    ...part(" ", before, end, end + CONTEXT),
  ];
}

/** Pi writes `+12 text`, `-12 text` and ` 12 text`, and a gap with no number. */
function parsed(line: string): DiffLine {
  const [, sign, number, text = ""] = /^([-+ ]) *(\d+) (.*)$/s.exec(line) ?? [];
  return number ? { sign: sign as DiffLine["sign"], number, text: shown(text) } : GAP;
}

/** Line endings are not compared. It is empty if no line differs. */
export function diffLines(oldText: string, newText: string, { generateDiffString }: DiffTools): DiffLine[] {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const whole = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
  const lines =
    generateDiffString && differences(before, after) <= MOST_DIFFERENCES
      ? generateDiffString(whole(before), whole(after), CONTEXT).diff.split("\n").map(parsed)
      : asOneBlock(before, after);
  if (!lines.some(isChanged)) return [];
  return lines.slice(lines[0] === GAP ? 1 : 0, lines.at(-1) === GAP ? -1 : undefined);
}

/** The sign and the number of each line, all of one width. */
export function gutterOf(lines: readonly DiffLine[]): (line: DiffLine) => string {
  const width = lines.reduce((widest, { number }) => Math.max(widest, number.length), 0);
  return ({ sign, number }) => `${sign === "gap" ? " " : sign}${number.padStart(width)} `;
}
