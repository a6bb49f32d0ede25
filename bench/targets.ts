// The project's speed targets, each with what a run measured for it.
import { LABELS, type Name } from "./contender.js";
import { costOf, megabytesOf, type Results } from "./results.js";
import { SHAPES, type Shape } from "./workloads.js";

export type Target = {
  what: string;
  direction: "at least" | "at most";
  bound: number;
  unit: string;
  /** NaN where the run did not measure it. */
  measured: { on: string; value: number; met?: boolean }[];
};

const REALISTIC: Shape[] = ["commands", "paths"];

export function targets(results: Results): Target[] {
  const ratio =
    (over: Name, under: Name, rules: number, cost?: "compileMs") =>
    (shape: Shape): number =>
      costOf(results, shape, rules, over, cost) / costOf(results, shape, rules, under, cost);
  const faster = (peer: Name, rules: number, bound: number, shapes = REALISTIC): Target =>
    target(`Speed-up over ${LABELS[peer]}, ${count(rules)}`, "at least", bound, shapes, ratio(peer, "engine", rules));
  const within = (peer: Name, rules: number, bound: number): Target =>
    target(
      `Cost relative to ${LABELS[peer]}, ${count(rules)}`,
      "at most",
      bound,
      REALISTIC,
      ratio("engine", peer, rules),
    );
  const compiles = (peer: Name, bound: number): Target =>
    target(
      `Compile speed-up over ${LABELS[peer]}, ${count(10_000)}`,
      "at least",
      bound,
      REALISTIC,
      ratio(peer, "engine", 10_000, "compileMs"),
    );
  const growth = (what: string, from: number, bound: number, cost: (shape: Shape, rules: number) => number): Target =>
    target(
      `${what}, ${count(100_000)} relative to ${count(from)}`,
      "at most",
      bound,
      REALISTIC,
      (shape) => cost(shape, 100_000) / cost(shape, from),
    );
  const hook = (rules: number, bound: number): Target =>
    target(`Hook speed-up over the incumbent, ${count(rules)}`, "at least", bound, ["read", "chain"], (call) => {
      const row = results.hook.find((row) => row.call === call && row.rules === rules);
      return row ? row.incumbentNs / row.ownNs : Number.NaN;
    });
  const walk = (on: string, cost: "ownMs" | "againMs", bound: number): Target =>
    target("CPU of the walk, relative to fd", "at most", bound, [on], () =>
      results.walk ? results.walk[cost] / results.walk.fdMs : Number.NaN,
    );

  return [
    faster("regexp", 10, 2),
    faster("regexp", 100, 12),
    faster("regexp", 1_000, 150),
    faster("regexp", 10_000, 1_000),
    faster("regexp", 100, 20, ["stars"]),
    faster("regexp", 10_000, 500, ["stars"]),
    ...[100, 1_000, 10_000].map((rules) => faster("re2", rules, 1)),
    ...[10, 100, 1_000].map((rules) => within("hyperscan", rules, 2)),
    faster("hyperscan", 10_000, 1),
    ...[10, 100].map((rules) => within("read", rules, 3)),
    growth("Lookup", 100, 5, (shape, rules) => costOf(results, shape, rules, "engine")),
    // Linear growth is tenfold. Twice that allows for processor caches, and for memory that grows by doubling.
    growth("Compile time", 10_000, 20, (shape, rules) => costOf(results, shape, rules, "engine", "compileMs")),
    growth("Memory", 10_000, 20, (shape, rules) => megabytesOf(results, shape, rules)),
    {
      ...target(`Memory, ${count(100_000)}`, "at most", 64, SHAPES, (shape) => megabytesOf(results, shape, 100_000)),
      unit: " MB",
    },
    compiles("regexp", 15),
    compiles("hyperscan", 100),
    hook(30, 25),
    hook(10_000, 1_000),
    walk("first", "ownMs", 1),
    walk("repeated", "againMs", 0.25),
    target("CPU added to Pi's start, relative to the incumbent", "at most", 0.2, ["warm", "cold"], (cache) => {
      const row = results.startup.find((row) => row.cache === cache);
      return row ? (row.ownMs - row.baseMs) / (row.incumbentMs - row.baseMs) : Number.NaN;
    }),
  ];
}

function target<On extends string>(
  what: string,
  direction: Target["direction"],
  bound: number,
  cases: readonly On[],
  measure: (on: On) => number,
): Target {
  const measured = cases.map((on) => {
    const value = measure(on);
    if (Number.isNaN(value)) return { on, value };
    return { on, value, met: direction === "at least" ? value >= bound : value <= bound };
  });
  return { what, direction, bound, unit: "×", measured };
}

function count(rules: number): string {
  return `${rules.toLocaleString("en-US")} rules`;
}
