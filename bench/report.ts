// The results as Markdown, for the terminal and for docs/performance.md.
import { LABELS, type Name, PEERS } from "./contender.js";
import type { Cost, Matching } from "./matching.js";
import { megabytesOf, type Results } from "./results.js";
import { type Target, targets } from "./targets.js";

type Cell = string | number | undefined;

export function report(results: Results): string {
  const plain = results.matching.filter(({ fold }) => !fold);
  const folded = results.matching.filter(({ fold }) => fold);
  const lookups: Name[] = ["engine", "batch", "read", ...PEERS];
  const compilers: Name[] = ["engine", ...PEERS];
  const checked = results.matching.reduce((sum, row) => sum + row.answersChecked, 0);
  const notes = [...results.notes, ...results.matching.flatMap((row) => row.notes)];
  if (checked > 0) notes.push(`All ${format(checked)} answers compared agree. A dash marks what was not run.`);
  return [
    `Measured by \`npm run bench${results.full ? " -- --full" : ""}\` on ${results.machine}.`,
    ...notes,
    costTable("Fresh values, ns per lookup", plain, lookups, "freshNs"),
    costTable("Fresh values with the win32 fold, ns per lookup", folded, lookups, "freshNs"),
    costTable("Repeated values, ns per lookup", plain, compilers, "repeatedNs"),
    costTable("Compiling, ms", plain, compilers, "compileMs"),
    memoryTable(results),
    table(
      "Containment, ns per pair",
      ["Platform", "pi-permit", "`node:path`", "Speed-up"],
      results.containment.map(({ platform, ownNs, nodeNs }) => [platform, ownNs, nodeNs, `${format(nodeNs / ownNs)}×`]),
    ),
    table(
      "The hook inside Pi, ms per call",
      ["Rules", "pi-permit", "Its first call", "Incumbent", "Speed-up"],
      results.pi.map((row) => [row.rules, row.ownMs, row.firstMs, row.incumbentMs, row.incumbentMs / row.ownMs]),
    ),
    table(
      "The whole `tool_call` hook, µs per call",
      ["Call", "Rules", "pi-permit", "Its first 100 calls", "Incumbent"],
      results.hook.map((row) => [
        row.call,
        row.rules,
        row.ownNs / 1e3,
        row.firstHundredNs / 1e3,
        row.incumbentNs / 1e3,
      ]),
    ),
    table(
      "Finding the denied files among 100,000, CPU ms",
      ["pi-permit", "Repeated", "`fd -HI`"],
      results.walk ? [[results.walk.ownMs, results.walk.againMs, results.walk.fdMs]] : [],
    ),
    table(
      "Pi's start, CPU ms",
      ["jiti cache", "No extension", "With pi-permit", "With the incumbent"],
      results.startup.map((row) => [row.cache, row.baseMs, row.ownMs, row.incumbentMs]),
    ),
    table("Where a peer wins", ["Peer", "Values", "Cases, with the peer's speed-up"], peerWins(results.matching)),
    table("Targets", ["What", "Target", "Measured", "Result"], targets(results).flatMap(targetRow)),
  ]
    .filter((section) => section !== "")
    .join("\n\n");
}

function costTable(title: string, rows: Matching[], names: Name[], cost: keyof Cost): string {
  return table(
    title,
    ["Shape", "Rules", ...names.map((name) => LABELS[name])],
    rows.map(({ shape, rules, costs }) => [shape, rules, ...names.map((name) => costs[name]?.[cost])]),
  );
}

function memoryTable(results: Results): string {
  const shapes = [...new Set(results.memory.map(({ shape }) => shape))];
  const counts = [...new Set(results.memory.map(({ rules }) => rules))];
  return table(
    "WASM memory after compiling, working space included, MB",
    ["Shape", ...counts.map((rules) => `${format(rules)} rules`)],
    shapes.map((shape) => [shape, ...counts.map((rules) => megabytesOf(results, shape, rules))]),
  );
}

function peerWins(rows: Matching[]): Cell[][] {
  return PEERS.flatMap((peer) =>
    (["freshNs", "repeatedNs"] as const).flatMap((cost) => {
      const wins = rows.flatMap(({ shape, rules, fold, costs }) => {
        const ratio = (costs.engine?.[cost] ?? Number.NaN) / (costs[peer]?.[cost] ?? Number.NaN);
        const shown = ratio >= 1.01 && !(fold && cost === "repeatedNs");
        return shown ? [`${shape} ${format(rules)}${fold ? " folded" : ""} (${format(ratio)}×)`] : [];
      });
      return wins.length > 0 ? [[LABELS[peer], cost === "freshNs" ? "fresh" : "repeated", wins.join(", ")]] : [];
    }),
  );
}

function targetRow({ what, direction, bound, unit, measured }: Target): Cell[][] {
  const run = measured.filter(({ value }) => !Number.isNaN(value));
  const missed = run.filter(({ met }) => !met).map(({ on }) => on);
  const values = run.map(({ on, value }) => `${on} ${format(value)}${unit}`).join(", ");
  const met = run.length === measured.length ? "met" : "met where run";
  const result = run.length === 0 ? "not run" : missed.length > 0 ? `**missed** on ${missed.join(", ")}` : met;
  return [[what, `${direction} ${format(bound)}${unit}`, values || undefined, result]];
}

function table(title: string, headings: string[], rows: Cell[][]): string {
  if (rows.length === 0) return "";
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
  return [`### ${title}\n`, line(headings), line(rule), ...texts.slice(1).map(line)].join("\n");
}

function format(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}
