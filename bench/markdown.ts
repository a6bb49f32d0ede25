// Tables and numbers, as Markdown that also reads well in a terminal.

export type Cell = string | number | undefined;

export function table(headings: string[], rows: Cell[][]): string {
  const texts = [headings, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? format(cell) : (cell ?? "–"))),
  );
  const columns = headings.map((_, i) => ({
    width: Math.max(...texts.map((row) => row[i]?.length ?? 0)),
    numeric: rows.every((row) => typeof row[i] !== "string"),
  }));
  const line = (row: string[]): string =>
    `| ${columns.map(({ width, numeric }, i) => (numeric ? row[i]?.padStart(width) : row[i]?.padEnd(width))).join(" | ")} |`;
  const rule = columns.map(({ width, numeric }) => (numeric ? ":" : "-").padStart(width, "-"));
  return [line(headings), line(rule), ...texts.slice(1).map(line)].join("\n");
}

export function format(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

export function duration(ms: number): string {
  return ms >= 0.1 ? `${format(ms)} ms` : ms >= 0.001 ? `${format(ms * 1e3)} µs` : `${format(ms * 1e6)} ns`;
}
