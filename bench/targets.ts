// The project's speed targets, each with what a run measured for it.
import { LABELS, type Name } from "./contender.js";
import { format } from "./markdown.js";
import type { Matching } from "./matching.js";
import { costOf, megabytesOf, type Results, startOf } from "./results.js";
import { SHAPES, type Shape } from "./workloads.js";

export type Target = {
  what: string;
  direction: "at least" | "at most";
  bound: number;
  unit: string;
  /** NaN where the run did not measure it. */
  measured: { on: string; value: number; met?: boolean }[];
};

type Measured = [on: string, value: number][];

const REALISTIC: Shape[] = ["commands", "paths"];
const SMALL = [10, 100];
const FROM_100 = [100, 1_000, 10_000];

export const targets = (results: Results): Target[] => [
  ...inPi(results),
  ...ofHost(results),
  ...ofGit(results),
  ...ofEngine(results),
];

function inPi(results: Results): Target[] {
  const hook = (rules: number, bound: number): Target => {
    const row = results.pi?.find((row) => row.rules === rules);
    return atLeast(`Hook in Pi, ${format(rules)} rules: speed-up over the incumbent`, bound, [
      ["chain", ratio(row?.incumbentMs, row?.ownMs)],
    ]);
  };
  const warm = (rules: number, over: "ownNs" | "incumbentNs", under: "ownNs" | "systemNs"): Measured =>
    each(["read", "chain"], (call) => {
      const row = results.hook?.find((row) => row.call === call && row.rules === rules);
      return ratio(row?.[over], row?.[under]);
    });
  const start = (measure: (cache: "warm" | "cold") => number): Measured => each(["warm", "cold"], measure);
  const addedCpu = (cache: "warm" | "cold", extension: "own" | "incumbent"): number =>
    startOf(results, cache, extension, "cpuMs") - startOf(results, cache, "none", "cpuMs");
  const confined = (project: string, bound: number): Target => {
    const row = results.sandbox?.find((row) => row.project === project);
    return atLeast("Sandboxed `true`: speed-up over `sandbox-runtime`", bound, [
      [`${project} project`, ratio(row?.peerMs, row?.ownMs)],
    ]);
  };
  return [
    hook(30, 6),
    hook(10_000, 500),
    atMost("Warm hook, 30 rules: relative to its system calls", 1.5, warm(30, "ownNs", "systemNs")),
    atLeast("Warm hook, 10,000 rules: speed-up over the incumbent", 1_000, warm(10_000, "incumbentNs", "ownNs")),
    atMost(
      "Time added to Pi's start, relative to the first release",
      1,
      start((cache) => startOf(results, cache, "own", "waitMs") / startOf(results, cache, "release", "waitMs")),
    ),
    atMost(
      "CPU added to Pi's start, relative to the incumbent",
      0.2,
      start((cache) => addedCpu(cache, "own") / addedCpu(cache, "incumbent")),
    ),
    confined("small", 4),
    confined("large", 30),
  ];
}

function ofHost({ decide, load, walk }: Results): Target[] {
  const loading = (rules: number, bound: number): Target => {
    const row = load?.sizes.find((row) => row.rules === rules);
    return atMost("Loading and deciding once, relative to `JSON.parse`", bound, [
      [`${format(rules)} rules`, ratio(row?.ownMs, row?.parseMs)],
    ]);
  };
  const speedUp = (figure: "meanMs" | "medianMs" | "p99Ms"): number =>
    ratio(decide?.safetyNet?.[figure], decide?.own?.[figure]);
  return [
    atMost("`decide`, relative to the first release", 0.5, [
      ["mean", ratio(decide?.own?.meanMs, decide?.release?.meanMs)],
    ]),
    atLeast(
      "`decide`: speed-up over `cc-safety-net`",
      1,
      each(["mean", "median", "p99"], (figure) => speedUp(`${figure}Ms`)),
    ),
    loading(10_000, 5),
    loading(100_000, 3),
    atMost("CPU of the walk, relative to `fd`", 1, [["a new tree", ratio(walk?.ownMs, walk?.fdMs)]]),
    atMost("CPU of the walk, relative to `fd`", 0.25, [["repeated", ratio(walk?.againMs, walk?.fdMs)]]),
  ];
}

function ofGit({ git: [small, large] = [] }: Results): Target[] {
  const times = (measure: (time: "waitMs" | "cpuMs") => number): Measured => [
    ["waiting", measure("waitMs")],
    ["CPU", measure("cpuMs")],
  ];
  return [
    atMost(
      "Deciding `git grep x`, relative to running it",
      1,
      times((time) => ratio(small?.asked[time], small?.real[time])),
    ),
    // Linear growth is fourfold, and quadratic sixteenfold.
    atMost(
      "The same, 200,000 files relative to 50,000",
      6,
      times((time) => ratio(large?.asked[time], small?.asked[time])),
    ),
  ];
}

function ofEngine(results: Results): Target[] {
  const { match, fold, accents } = results;
  const cells = (
    over: Name,
    under: Name,
    counts: number[],
    shapes: readonly Shape[],
    rows: Matching[] | undefined,
    cost?: "compileMs",
  ): Measured =>
    counts.flatMap((rules) =>
      shapes.map((shape): Measured[number] => [
        counts.length > 1 ? `${shape} ${format(rules)}` : shape,
        costOf(rows, shape, rules, over, cost) / costOf(rows, shape, rules, under, cost),
      ]),
    );
  const faster = (peer: Name, counts: number[], bound: number, shapes: readonly Shape[] = REALISTIC): Target =>
    atLeast(`Speed-up over ${LABELS[peer]}, ${range(counts)}`, bound, cells(peer, "engine", counts, shapes, match));
  const within = (peer: Name, counts: number[], bound: number): Target =>
    atMost(
      `Cost relative to ${LABELS[peer]}, ${range(counts)}`,
      bound,
      cells("engine", peer, counts, REALISTIC, match),
    );
  const batch = (what: string, rows: Matching[] | undefined): Target =>
    atLeast(`${what}: speed-up over Hyperscan`, 1.25, cells("hyperscan", "batch", [10, ...FROM_100], SHAPES, rows));
  const compiles = (peer: Name, bound: number): Target =>
    atLeast(
      `Compile speed-up over ${LABELS[peer]}, 10,000 rules`,
      bound,
      cells(peer, "engine", [10_000], REALISTIC, match, "compileMs"),
    );
  const growth = (what: string, from: number, bound: number, cost: (shape: Shape, rules: number) => number): Target =>
    atMost(
      `${what}, 100,000 rules relative to ${format(from)}`,
      bound,
      each(REALISTIC, (shape) => cost(shape, 100_000) / cost(shape, from)),
    );
  const accented = (accents ?? []).map(({ letter, fold, asciiNs, otherNs }): Measured[number] => [
    fold ? `${letter} folded` : letter,
    otherNs / asciiNs,
  ]);
  return [
    batch("A batch", match),
    batch("A batch with the win32 fold", fold),
    faster("hyperscan", FROM_100, 1, SHAPES),
    within("hyperscan", [10], 2),
    faster("re2", FROM_100, 1),
    faster("regexp", [10], 2),
    faster("regexp", [100], 12),
    faster("regexp", [1_000], 150),
    faster("regexp", [10_000], 1_000),
    faster("regexp", [100], 20, ["stars"]),
    faster("regexp", [10_000], 500, ["stars"]),
    within("read", SMALL, 3),
    atMost("A value with a non-ASCII letter, relative to ASCII", 1.4, accented),
    growth("Lookup", 100, 5, (shape, rules) => costOf(match, shape, rules, "engine")),
    // Linear growth is tenfold. Twice that allows for processor caches, and for memory that grows by doubling.
    growth("Compile time", 10_000, 20, (shape, rules) => costOf(match, shape, rules, "engine", "compileMs")),
    growth("Memory", 10_000, 20, (shape, rules) => megabytesOf(results, shape, rules)),
    {
      ...atMost(
        "Memory, 100,000 rules",
        64,
        each(SHAPES, (shape) => megabytesOf(results, shape, 100_000)),
      ),
      unit: " MB",
    },
    compiles("regexp", 15),
    compiles("hyperscan", 100),
  ];
}

const atLeast = (what: string, bound: number, measured: Measured): Target => target(what, "at least", bound, measured);
const atMost = (what: string, bound: number, measured: Measured): Target => target(what, "at most", bound, measured);

function target(what: string, direction: Target["direction"], bound: number, values: Measured): Target {
  const measured = values.map(([on, value]) =>
    Number.isNaN(value)
      ? { on, value }
      : { on, value, met: direction === "at least" ? value >= bound : value <= bound },
  );
  return { what, direction, bound, unit: "×", measured };
}

function each<On extends string>(cases: readonly On[], measure: (on: On) => number): Measured {
  return cases.map((on) => [on, measure(on)]);
}

function ratio(over = Number.NaN, under = Number.NaN): number {
  return over / under;
}

function range(counts: number[]): string {
  return `${[...new Set([Math.min(...counts), Math.max(...counts)])].map(format).join(" to ")} rules`;
}
