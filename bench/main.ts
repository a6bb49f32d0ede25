// Runs the parts of the benchmark that the command line names. Progress goes to stderr, and results to stdout.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { chart } from "./chart.js";
import { measureContainment } from "./containment.js";
import { IN_PROCESS } from "./contenders.js";
import { measureHook } from "./hook.js";
import { measureHookInPi } from "./hook-in-pi.js";
import { measureMatching } from "./matching.js";
import { nativeContenders } from "./native.js";
import { report } from "./report.js";
import type { Results } from "./results.js";
import { measureStartup } from "./startup.js";
import { targets } from "./targets.js";
import { measureWalk } from "./walk.js";
import { SHAPES, type Shape } from "./workloads.js";

const PARTS = ["match", "fold", "memory", "containment", "pi", "hook", "walk", "startup"] as const;
const FLAGS = ["--full", "--json", "--update-docs"];
const RULE_COUNTS = [10, 100, 1_000, 10_000, 100_000];
const USAGE = `Usage: npm run bench -- [PART]... [SHAPE]... [RULE_COUNT]... [${FLAGS.join("] [")}]
Parts: ${PARTS.join(", ")}. Shapes: ${SHAPES.join(", ")}. --update-docs needs a run of everything.`;
const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*(?=<!-- end of figures -->)/;

type Plan = { parts: (typeof PARTS)[number][]; shapes: Shape[]; ruleCounts: number[]; full: boolean };

async function run({ parts, shapes, ruleCounts, full }: Plan): Promise<Results> {
  const machine = `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}`;
  const results: Results = {
    machine,
    full,
    matching: [],
    memory: [],
    containment: [],
    pi: [],
    hook: [],
    walk: undefined,
    startup: [],
    notes: [],
  };
  const sets = shapes.flatMap((shape) => ruleCounts.map((rules) => ({ shape, rules })));
  const matches = parts.includes("match") || parts.includes("fold");
  const contenders = matches ? [...IN_PROCESS, ...nativeContenders((note) => results.notes.push(note))] : [];
  // Lets the JavaScript and WASM optimisers finish before the first row.
  if (matches) await measureMatching({ shape: "paths", rules: 30, fold: false }, IN_PROCESS, false);

  for (const part of parts) {
    progress(part);
    if (part === "match" || part === "fold") {
      for (const set of sets) {
        progress(`  ${set.shape}, ${set.rules} rules`);
        results.matching.push(await measureMatching({ ...set, fold: part === "fold" }, contenders, full));
      }
    } else if (part === "memory") {
      results.memory = sets.map((set) => ({ ...set, megabytes: probeMemory(set.shape, set.rules) / 2 ** 20 }));
    } else if (part === "containment") {
      results.containment = [measureContainment("linux", full), measureContainment("win32", full)];
    } else if (part === "pi") {
      results.pi = await measureHookInPi(full);
    } else if (part === "hook") {
      results.hook = await measureHook(full);
    } else if (part === "walk") {
      const walk = await measureWalk(full);
      if (typeof walk === "string") results.notes.push(`The walk was skipped: ${walk}`);
      else results.walk = walk;
    } else {
      const startup = await measureStartup(full);
      if (typeof startup === "string") results.notes.push(`Pi's start was skipped: ${startup}`);
      else results.startup = startup;
    }
  }
  progress("done");
  return results;
}

function probeMemory(shape: Shape, rules: number): number {
  const probe = fileURLToPath(new URL("bench-memory.js", import.meta.url));
  return Number(execFileSync(process.execPath, [probe, shape, String(rules)], { encoding: "utf8" }));
}

function progress(step: string): void {
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${step}`);
}

function updateDocs(results: Results): void {
  const page = new URL("../docs/performance.md", import.meta.url);
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(FIGURES, () => `\n${report(results)}\n\n`),
  );
  writeFileSync(new URL("../docs/performance.svg", import.meta.url), chart(results.matching));
}

async function main(args: string[]): Promise<void> {
  const words = [...new Set(args.filter((arg) => !FLAGS.includes(arg)))];
  const parts = PARTS.filter((part) => words.includes(part));
  const shapes = SHAPES.filter((shape) => words.includes(shape));
  const ruleCounts = words.filter((word) => /^[1-9]\d*$/.test(word)).map(Number);
  const narrowed = words.length > 0;
  if (parts.length + shapes.length + ruleCounts.length < words.length || (narrowed && args.includes("--update-docs"))) {
    console.error(USAGE);
    process.exitCode = 2;
    return;
  }

  const results = await run({
    parts: parts.length > 0 ? parts : narrowed ? ["match"] : [...PARTS],
    shapes: shapes.length > 0 ? shapes : [...SHAPES],
    ruleCounts: ruleCounts.length > 0 ? ruleCounts : RULE_COUNTS,
    full: args.includes("--full"),
  });
  console.log(
    args.includes("--json") ? JSON.stringify({ ...results, targets: targets(results) }, null, 2) : report(results),
  );
  if (args.includes("--update-docs")) updateDocs(results);
}

await main(process.argv.slice(2));
