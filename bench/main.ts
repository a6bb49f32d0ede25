// Runs the sections that the command line names. Progress goes to stderr, and results to stdout.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { BadInput, type Outcome, type Section, Skipped } from "./harness/section.js";
import { measureOwnConfig } from "./own-config.js";
import { updateDocs } from "./report/docs.js";
import { FIGURE_HEADINGS, figureRow, TARGET_HEADINGS, table, targetRow } from "./report/markdown.js";
import { SECTIONS } from "./sections/index.js";

const OPTIONS = {
  quick: { type: "boolean", default: false },
  "update-docs": { type: "boolean", default: false },
  config: { type: "string" },
} as const;
const USAGE = `Usage: npm run bench -- [SECTION]... [--update-docs | --quick]
       npm run bench -- --config FILE [--quick]
Sections: ${SECTIONS.map(({ name }) => name).join(", ")}.`;
const PROCESSOR = `${cpus().length} cores of ${cpus()[0]?.model.trim()}`;
const MACHINE = `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${PROCESSOR}`;

function parse(args: string[]): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new BadInput(`${(error as Error).message}\n${USAGE}`);
  }
}

function progress(step: string): void {
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${step}`);
}

function print({ figures, targets, gaps = [] }: Outcome): void {
  if (figures.length > 0) console.log(`\n${table(FIGURE_HEADINGS, figures.map(figureRow))}\n`);
  if (targets.length > 0) console.log(`${table(TARGET_HEADINGS, targets.map(targetRow))}\n`);
  for (const gap of gaps) console.log(gap);
}

/** A section that fails does not cost the others their run. */
async function measure(section: Section, quick: boolean): Promise<Outcome> {
  try {
    return await section.measure(quick);
  } catch (error) {
    const skipped = error instanceof Skipped;
    if (!skipped) {
      console.error(error);
      process.exitCode = 1;
    }
    return {
      figures: [],
      targets: [],
      gaps: [`${section.name} ${skipped ? `was skipped: ${error.message}` : "failed."}`],
    };
  }
}

async function main(args: string[]): Promise<void> {
  const { values, positionals: names } = parse(args);
  const { quick, config, "update-docs": writes } = values;
  const unknown = names.find((word) => !SECTIONS.some(({ name }) => name === word));
  if (unknown !== undefined) throw new BadInput(`There is no section ${JSON.stringify(unknown)}.\n${USAGE}`);
  if ((writes && quick) || (config !== undefined && (writes || names.length > 0))) throw new BadInput(USAGE);

  console.log(quick ? "A quick run shows only that the benchmark works. Its figures mean nothing." : MACHINE);
  if (config !== undefined) return print(await measureOwnConfig(config, quick));
  for (const section of SECTIONS.filter(({ name }) => names.length === 0 || names.includes(name))) {
    progress(section.name);
    const outcome = await measure(section, quick);
    print(outcome);
    if (writes && outcome.gaps?.length) {
      console.error(`The manual keeps its earlier figures for ${section.name}.`);
      process.exitCode = 1;
    } else if (writes) updateDocs(".", SECTIONS, { section, outcome, machine: MACHINE });
  }
  progress("done");
}

await main(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof BadInput)) throw error;
  console.error(error.message);
  process.exitCode = 2;
});
