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

/** The index of each line, or -1 for one that occurs more than once. */
function placesOf(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at);
  return places;
}

function withGaps(lines: DiffLine[]): DiffLine[] {
  const isShown = lines.map((_, at) => lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(isChanged));
  return lines.flatMap((line, at) => (isShown[at] ? [line] : isShown[at - 1] ? [GAP] : []));
}

/** A diff in one pass, which may not be the shortest. It lines the texts up at the lines that each has only once. */
function roughDiff(before: string[], after: string[]): DiffLine[] {
  const lines: DiffLine[] = [];
  let [old, now] = [0, 0];
  const add = (sign: DiffLine["sign"], from: string[], at: number): void =>
    void lines.push({ sign, number: `${at + 1}`, text: shown(from[at] ?? "") });
  function advanceTo(oldEnd: number, newEnd: number): void {
    for (; old < oldEnd && now < newEnd && before[old] === after[now]; now++) add(" ", before, old++);
    let same = 0;
    while (same < Math.min(oldEnd - old, newEnd - now) && before[oldEnd - 1 - same] === after[newEnd - 1 - same])
      same++;
    while (old < oldEnd - same) add("-", before, old++);
    while (now < newEnd - same) add("+", after, now++);
    for (; old < oldEnd; now++) add(" ", before, old++);
  }
  const inAfter = placesOf(after);
  for (const [line, at] of placesOf(before)) {
    const there = inAfter.get(line) ?? -1;
    if (at >= old && there >= now) advanceTo(at + 1, there + 1);
  }
  advanceTo(before.length, after.length);
  return withGaps(lines);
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
      : roughDiff(before, after);
  if (!lines.some(isChanged)) return [];
  return lines.slice(lines[0] === GAP ? 1 : 0, lines.at(-1) === GAP ? -1 : undefined);
}

/** The sign and the number of each line, all of one width. */
export function gutterOf(lines: readonly DiffLine[]): (line: DiffLine) => string {
  const width = lines.reduce((widest, { number }) => Math.max(widest, number.length), 0);
  return ({ sign, number }) => `${sign === "gap" ? " " : sign}${number.padStart(width)} `;
}
