// Two texts as the lines of a diff that are safe to print.
import { type StructuredPatchHunk, structuredPatch } from "diff";
import { visible } from "../../report/printable.js";

/** A gap stands for lines that are left out. `number` is empty where it is not known. */
export type DiffLine = { sign: "+" | "-" | " " | "gap"; number: string; text: string };

export const GAP: DiffLine = { sign: "gap", number: "", text: "…" };

const CONTEXT = 3;

/** Matching lines up takes the square of their differences in time, and Pi cannot draw meanwhile. */
const MOST_MILLISECONDS = 500;

export const isChanged = ({ sign }: DiffLine): boolean => sign === "+" || sign === "-";

export const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** A tab is three spaces, as in Pi's own diffs. */
const shown = (text: string): string => visible(text.replaceAll("\t", "   "));

type Hunk = Pick<StructuredPatchHunk, "oldStart" | "newStart" | "lines">;

/** An added line has its number in the new text, and any other its number in the old. */
function numbered({ oldStart, newStart, lines }: Hunk): DiffLine[] {
  let [old, now] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line[0] as DiffLine["sign"];
    const number = `${sign === "+" ? now : old}`;
    if (sign !== "+") old++;
    if (sign !== "-") now++;
    return { sign, number, text: shown(line.slice(1)) };
  });
}

/** Line endings are not compared. It is empty if no line differs. Texts too unlike to match up are both shown whole. */
export function diffLines(oldText: string, newText: string): DiffLine[] {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const whole = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
  const options = { context: CONTEXT, timeout: MOST_MILLISECONDS };
  const patch = structuredPatch("", "", whole(before), whole(after), "", "", options);
  if (patch) return patch.hunks.flatMap((hunk) => [GAP, ...numbered(hunk)]).slice(1);
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return numbered({ oldStart: 1, newStart: 1, lines });
}

/** The sign and the number of each line, all of one width. */
export function gutterOf(lines: readonly DiffLine[]): (line: DiffLine) => string {
  const width = lines.reduce((widest, { number }) => Math.max(widest, number.length), 0);
  return ({ sign, number }) => `${sign === "gap" ? " " : sign}${number.padStart(width)} `;
}
