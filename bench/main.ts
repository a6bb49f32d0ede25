// Prints a Markdown table for each shape. `npm run bench -- paths 1000` narrows the run to those shapes and sizes.
import { cpus } from "node:os";
import { RIVALS } from "./contenders.js";
import { type Cost, type Measurement, measure } from "./measure.js";
import { SHAPES, type Shape } from "./workloads.js";

const RULE_COUNTS = [10, 100, 1_000, 10_000, 100_000];

type Column = [heading: string, cell: (measurement: Measurement) => string];

const COLUMNS: Column[] = [
  ["Engine, ns", ({ engine }) => format(engine.nanosecondsPerValue)],
  ["Over reading", ({ engine, reader }) => `${format(engine.nanosecondsPerValue / reader.nanosecondsPerValue)}×`],
  ...RIVALS.flatMap(({ name }, i) => rivalColumns(i, `${name}, ns`, "nanosecondsPerValue")),
  ["Compile, ms", ({ engine }) => format(engine.compileMilliseconds)],
  ...RIVALS.flatMap(({ name }, i) => rivalColumns(i, `${name}, ms`, "compileMilliseconds")),
];

function rivalColumns(index: number, heading: string, cost: keyof Cost): Column[] {
  const costOf = ({ rivals }: Measurement): number => rivals[index]?.[cost] ?? Number.NaN;
  return [
    [heading, (measurement) => format(costOf(measurement))],
    ["Speed-up", (measurement) => `${format(costOf(measurement) / measurement.engine[cost])}×`],
  ];
}

function format(value: number): string {
  return value.toLocaleString("en-US", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });
}

function printTable(shape: Shape, ruleCounts: number[]): number {
  const headings = ["  Rules", ...COLUMNS.map(([heading]) => heading)];
  const printRow = (cells: string[]): void =>
    console.log(`| ${cells.map((cell, i) => cell.padStart(headings[i]?.length ?? 0)).join(" | ")} |`);
  console.log(`\n### ${shape}\n`);
  printRow(headings);
  printRow(headings.map((heading) => ":".padStart(heading.length, "-")));
  let answersChecked = 0;
  for (const ruleCount of ruleCounts) {
    const measurement = measure(shape, ruleCount);
    printRow([ruleCount.toLocaleString("en-US"), ...COLUMNS.map(([, cell]) => cell(measurement))]);
    answersChecked += measurement.answersChecked;
  }
  return answersChecked;
}

function main(args: string[]): void {
  const shapes = SHAPES.filter((shape) => args.includes(shape));
  const ruleCounts = args.filter((arg) => /^[1-9]\d*$/.test(arg)).map(Number);
  if (shapes.length + ruleCounts.length < args.length) {
    console.error(`Usage: npm run bench -- [${SHAPES.join("|")}]... [RULE_COUNT]...`);
    process.exitCode = 2;
    return;
  }

  console.log(`Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus()[0]?.model}`);
  // Lets the JavaScript and WASM optimisers finish before the first row.
  for (const shape of SHAPES) measure(shape, 30);
  let answersChecked = 0;
  for (const shape of shapes.length > 0 ? shapes : SHAPES) {
    answersChecked += printTable(shape, ruleCounts.length > 0 ? ruleCounts : RULE_COUNTS);
  }
  console.log(`\nAll ${format(answersChecked)} answers compared agree.`);
}

main(process.argv.slice(2));
