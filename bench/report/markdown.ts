// Figures and targets as Markdown that also reads well in a terminal.
import type { Figure, Target } from "../harness/section.js";

export type Row = string[];

export const FIGURE_HEADINGS = ["What", "pi-permit", "Beside it"];
export const TARGET_HEADINGS = ["What", "Target", "Measured", "Result"];

/** A target with more cases than this shows their range. */
const CASES_LISTED = 3;

export function figureRow({ what, ownMs, peer }: Figure): Row {
  return [what, duration(ownMs), peer ? `${peer.name}: ${duration(peer.ms)}` : "–"];
}

export function targetRow({ what, direction, bound, ratios }: Target): Row {
  const cases = Object.entries(ratios);
  const asRange = cases.length > CASES_LISTED;
  if (asRange) cases.sort(([, a], [, b]) => a - b);
  const texts = cases.map(([name, ratio]) => `${name} ${format(ratio)}×`);
  const met = cases.filter(([, ratio]) => (direction === "at least" ? ratio >= bound : ratio <= bound)).length;
  const share = met > 0 ? ` in ${cases.length - met} of ${cases.length}` : "";
  return [
    what,
    `${direction} ${format(bound)}×`,
    asRange ? `${texts[0]} to ${texts.at(-1)}` : texts.join(", "),
    met === cases.length ? "met" : `**missed**${share}`,
  ];
}

export function table(headings: Row, rows: Row[]): string {
  const widths = headings.map((_, i) => Math.max(...[headings, ...rows].map((row) => row[i]?.length ?? 0)));
  const line = (row: Row): string => `| ${widths.map((width, i) => (row[i] ?? "").padEnd(width)).join(" | ")} |`;
  return [headings, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

/** The rows that `table` wrote into `text`, without the headings. */
export function rowsOf(text: string): Row[] {
  return [...text.matchAll(/^\| (.*) \|$/gm)]
    .slice(2)
    .map(([, row = ""]) => row.split(" | ").map((cell) => cell.trim()));
}

export function format(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

function duration(ms: number): string {
  return ms >= 0.1 ? `${format(ms)} ms` : ms >= 0.001 ? `${format(ms * 1e3)} µs` : `${format(ms * 1e6)} ns`;
}
