// All the results, as the command prints them.
import { visible } from "../src/report/printable.js";
import { LABELS, type Name, PEERS } from "./contender.js";
import type { Decider, Decisions } from "./decisions.js";
import { type Cell, duration, format, table } from "./markdown.js";
import type { Cost, Matching } from "./matching.js";
import { megabytesOf, type Results } from "./results.js";
import type { Extension } from "./startup.js";
import { type Target, targets } from "./targets.js";

const NAMES: Record<Decider | Extension, string> = {
  none: "No extension",
  own: "pi-permit",
  release: "First release",
  incumbent: "Incumbent",
  safetyNet: "cc-safety-net",
};
/** A target with more cases than this shows their range. */
const CASES_LISTED = 3;

export function report(results: Results): string {
  const measured = targets(results).filter((target) => wasRun(target).length > 0);
  return [
    ...preamble(results),
    ...engineTables(results),
    ...hostTables(results),
    ...configTables(results),
    section("Targets", TARGET_HEADINGS, measured.map(targetRow)),
  ]
    .filter((text) => text !== "")
    .join("\n\n");
}

export function preamble({ match = [], fold = [], full, machine, notes }: Results): string[] {
  const rows = [...match, ...fold];
  const checked = rows.reduce((sum, row) => sum + row.answersChecked, 0);
  const agreement = checked > 0 ? ` All ${format(checked)} answers compared agree.` : "";
  return [
    `Measured by \`npm run bench${full ? " -- --full" : ""}\` on ${machine}.${agreement}`,
    ...notes,
    ...new Set(rows.flatMap((row) => row.notes)),
  ];
}

export function commandsOf({ commands, decide, config }: Results): string {
  const count = format((decide ?? config?.decisions)?.count ?? 0);
  return commands ? `${count} commands in ${visible(commands)}` : `${count} commands in the project's cases`;
}

function engineTables(results: Results): string[] {
  const { match = [], fold = [], accents = [], containment = [] } = results;
  const lookups: Name[] = ["engine", "batch", "read", ...PEERS];
  const compilers: Name[] = ["engine", ...PEERS];
  return [
    costTable("Fresh values, ns per lookup", match, lookups, "freshNs"),
    costTable("Fresh values with the win32 fold, ns per lookup", fold, lookups, "freshNs"),
    costTable("Repeated values, ns per lookup", match, compilers, "repeatedNs"),
    costTable("Compiling, ms", match, compilers, "compileMs"),
    section("Where a peer wins", ["Peer", "Values", "Cases, with the peer's speed-up"], peerWins([...match, ...fold])),
    section(
      "Paths with one non-ASCII letter, 100 rules, ns per lookup",
      ["Letter", "Fold", "With it", "ASCII"],
      accents.map((row) => [row.letter, row.fold ? "win32" : "none", row.otherNs, row.asciiNs]),
    ),
    memoryTable(results),
    section(
      "Containment, ns per pair",
      ["Platform", "pi-permit", "`node:path`"],
      containment.map((row) => [row.platform, row.ownNs, row.nodeNs]),
    ),
  ];
}

function hostTables(results: Results): string[] {
  const { load, decide, hook = [], pi = [], startup = [], walk, git = [], sandbox = [] } = results;
  return [
    section(
      "Loading a config and deciding once, ms",
      ["Rules", "pi-permit", "`JSON.parse`"],
      load
        ? [
            ["30, first in a process", load.firstMs, undefined],
            ...load.sizes.map((row) => [format(row.rules), row.ownMs, row.parseMs]),
          ]
        : [],
    ),
    decisionTable(results, decide),
    section(
      "The hook in a hot loop, µs per call",
      ["Call", "Rules", "pi-permit", "Its system calls", "Incumbent"],
      hook.map((row) => [row.call, row.rules, row.ownNs / 1e3, row.systemNs / 1e3, row.incumbentNs / 1e3]),
    ),
    section(
      "The hook inside Pi, ms per call",
      ["Rules", "pi-permit", "Its first call", "Incumbent", "Its first call"],
      pi.map((row) => [row.rules, row.ownMs, row.firstMs, row.incumbentMs, row.incumbentFirstMs]),
    ),
    section(
      "Pi's start, ms",
      ["jiti cache", "Extension", "Waiting for it", "CPU of the process"],
      startup.map((row) => [row.cache, NAMES[row.extension], row.waitMs, row.cpuMs]),
    ),
    section(
      "Finding the denied files among 100,000, CPU ms",
      ["pi-permit", "Repeated", "A process's first walk", "`fd -HI`"],
      walk ? [[walk.ownMs, walk.againMs, walk.coldMs, walk.fdMs]] : [],
    ),
    section(
      "Deciding `git grep x`, ms",
      ["Tracked files", "Time", "After a change to the index", "The first such", "Repeated", "Running it"],
      git.flatMap(({ files, asked, first, kept, real }) => [
        [files, "waiting", asked.waitMs, first.waitMs, kept.waitMs, real.waitMs],
        [files, "CPU", asked.cpuMs, first.cpuMs, kept.cpuMs, real.cpuMs],
      ]),
    ),
    section(
      "A sandboxed `true`, repeated, ms",
      ["Project", "pi-permit", "sandbox-runtime", "pi-permit, after a change"],
      sandbox.map((row) => [row.project, row.ownMs, row.peerMs, row.changedMs]),
    ),
  ];
}

function configTables(results: Results): string[] {
  if (!results.config) return [];
  const { path, firstMs, piMs, decisions } = results.config;
  return [
    section(
      visible(path),
      ["What", "Median"],
      [
        ["Loading it and deciding once, in a new process", duration(firstMs)],
        ["The hook in Pi: a read", piMs.read && duration(piMs.read)],
        ["The hook in Pi: a chain of four commands", piMs.chain && duration(piMs.chain)],
      ],
    ),
    decisionTable(results, decisions),
  ];
}

function decisionTable(results: Results, decisions: Decisions | undefined): string {
  const rows = (["own", "release", "safetyNet"] as const).flatMap((name) => {
    const spread = decisions?.[name];
    return spread ? [[NAMES[name], spread.meanMs * 1e3, spread.medianMs * 1e3, spread.p99Ms * 1e3]] : [];
  });
  return section(`Deciding ${commandsOf(results)}, warm, µs`, ["By", "Mean", "Median", "99th percentile"], rows);
}

function costTable(title: string, rows: Matching[], names: Name[], cost: keyof Cost): string {
  return section(
    title,
    ["Shape", "Rules", ...names.map((name) => LABELS[name])],
    rows.map(({ shape, rules, costs }) => [shape, rules, ...names.map((name) => costs[name]?.[cost])]),
  );
}

function memoryTable(results: Results): string {
  const shapes = [...new Set((results.memory ?? []).map(({ shape }) => shape))];
  const counts = [...new Set((results.memory ?? []).map(({ rules }) => rules))];
  return section(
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

const TARGET_HEADINGS = ["What", "Target", "Measured", "Result"];

export const targetTable = (results: Results): string => table(TARGET_HEADINGS, targets(results).map(targetRow));

const wasRun = ({ measured }: Target): Target["measured"] => measured.filter(({ met }) => met !== undefined);

function targetRow(target: Target): Cell[] {
  const { what, direction, bound, unit, measured } = target;
  const run = wasRun(target).toSorted((a, b) => (measured.length > CASES_LISTED ? a.value - b.value : 0));
  const texts = run.map(({ on, value }) => `${on} ${format(value)}${unit}`);
  const values = texts.length > CASES_LISTED ? `${texts[0]} to ${texts.at(-1)}` : texts.join(", ");
  const missed = run.filter(({ met }) => !met).length;
  const verdict = missed === 0 ? "met" : "**missed**";
  const share =
    (missed || run.length) < measured.length
      ? ` in ${missed || run.length} of ${run.length}${run.length < measured.length ? " run" : ""}`
      : "";
  return [
    what,
    `${direction} ${format(bound)}${unit}`,
    values || undefined,
    run.length === 0 ? "not run" : verdict + share,
  ];
}

function section(title: string, headings: string[], rows: Cell[][]): string {
  return rows.length > 0 ? `### ${title}\n\n${table(headings, rows)}` : "";
}
