// Draws the cost of a lookup against the number of rules, on logarithmic axes, with a panel for each shape.
import { SHAPES } from "../workloads.js";
import { LABELS, type Name } from "./contenders.js";
import type { Timing } from "./timing.js";

/** Okabe and Ito's colours, with dashes to tell the lines apart without them. */
const SERIES: [name: Name, stroke: string][] = [
  ["engine", 'stroke="#0072b2" stroke-width="3.5"'],
  ["regexp", 'stroke="#d55e00" stroke-width="2"'],
  ["re2js", 'stroke="#cc79a7" stroke-width="2" stroke-dasharray="2 3"'],
  ["re2", 'stroke="#e69f00" stroke-width="2" stroke-dasharray="10 3 2 3"'],
  ["hyperscan", 'stroke="#009e73" stroke-width="2" stroke-dasharray="7 4"'],
];
const TIMES = ["10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"];
const COUNTS = ["10", "100", "1k", "10k", "100k"];
const [WIDTH, HEIGHT, LEFT, TOP, PANEL_WIDTH, PANEL_HEIGHT, GAP] = [900, 420, 72, 76, 240, 288, 40];

export function chart(rows: Timing[]): string {
  const y = (ns: number): number => Math.round(TOP + PANEL_HEIGHT * (1 - (Math.log10(ns) - 1) / (TIMES.length - 1)));
  const parts = TIMES.map((label, i) => text(LEFT - 10, y(10 ** (i + 1)) + 4, label, "end"));
  SHAPES.forEach((shape, panel) => {
    const left = LEFT + panel * (PANEL_WIDTH + GAP);
    const x = (rules: number): number =>
      Math.round(left + (PANEL_WIDTH * (Math.log10(rules) - 1)) / (COUNTS.length - 1));
    parts.push(
      text(left + PANEL_WIDTH / 2, TOP - 12, `<tspan font-weight="bold">${shape}</tspan>`),
      ...TIMES.map((_, i) => `<path d="M${left} ${y(10 ** (i + 1))}h${PANEL_WIDTH}" stroke="#dde1e6"/>`),
      ...COUNTS.map((label, i) => text(x(10 ** (i + 1)), TOP + PANEL_HEIGHT + 22, label)),
    );
    for (const [name, stroke] of SERIES.toReversed()) {
      const points = rows.flatMap((row) => {
        const ns = row.shape === shape && !row.fold ? row.ns[name] : undefined;
        return ns ? [`${x(row.rules)},${y(ns)}`] : [];
      });
      parts.push(`<polyline points="${points.join(" ")}" fill="none" stroke-linejoin="round" ${stroke}/>`);
    }
  });
  SERIES.forEach(([name, stroke], i) => {
    const left = LEFT + 60 + i * 145;
    parts.push(`<path d="M${left} 24h32" ${stroke}/>`, text(left + 40, 28, LABELS[name], "start"));
  });
  parts.push(
    text(WIDTH / 2, HEIGHT - 12, "Time per lookup of a fresh value, against the number of rules. Lower is better."),
  );
  // A background of its own keeps it legible on a page of any colour.
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" fill="#24292f">
<title>Time per lookup against the number of rules</title>
<rect width="${WIDTH}" height="${HEIGHT}" rx="8" fill="#fff"/>
${parts.join("\n")}
</svg>
`;
}

function text(x: number, y: number, content: string, anchor = "middle"): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;
}
