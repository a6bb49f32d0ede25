// Runs the parts of the benchmark that the command line names. Progress goes to stderr, and results to stdout.
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/basics/errors.js";
import { updateDocs } from "./docs.js";
import { BadInput, readCommands, readConfig } from "./inputs.js";
import { measureOwnConfig } from "./own-config.js";
import { MEASURES, PARTS, type Plan, progress } from "./parts.js";
import { report } from "./report.js";
import type { Results } from "./results.js";
import { unlessSkipped } from "./skipped.js";
import { targets } from "./targets.js";
import { SHAPES } from "./workloads.js";

const OPTIONS = {
  full: { type: "boolean", default: false },
  json: { type: "boolean" },
  "update-docs": { type: "boolean" },
  commands: { type: "string" },
  config: { type: "string" },
} as const;
const RULE_COUNTS = [10, 100, 1_000, 10_000, 100_000];
const USAGE = `Usage: npm run bench -- [PART]... [SHAPE]... [RULE_COUNT]... [--commands FILE] [--full] [--json]
       npm run bench -- --config FILE [--commands FILE] [--json]
       npm run bench -- --update-docs [--commands FILE] [--full]
Parts: ${PARTS.join(", ")}. Shapes: ${SHAPES.join(", ")}.`;

function parse(args: string[]): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new BadInput(`${messageOf(error)}\n${USAGE}`);
  }
}

async function main(args: string[]): Promise<void> {
  const { values: flags, positionals } = parse(args);
  const words = [...new Set(positionals)];
  const parts = PARTS.filter((part) => words.includes(part));
  const shapes = SHAPES.filter((shape) => words.includes(shape));
  const ruleCounts = words.filter((word) => /^[1-9]\d*$/.test(word)).map(Number);
  const narrowed = words.length > 0;
  const forms = [narrowed, flags["update-docs"], flags.config !== undefined].filter(Boolean);
  if (parts.length + shapes.length + ruleCounts.length < words.length || forms.length > 1) throw new BadInput(USAGE);

  const plan: Plan = {
    sets: (shapes.length > 0 ? shapes : SHAPES).flatMap((shape) =>
      (ruleCounts.length > 0 ? ruleCounts : RULE_COUNTS).map((rules) => ({ shape, rules })),
    ),
    commands: readCommands(flags.commands),
    full: flags.full,
    notes: new Set(),
  };
  const results: Results = {
    machine: `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}`,
    full: plan.full,
    commands: flags.commands && basename(flags.commands),
    notes: [],
  };
  if (flags.config !== undefined) {
    results.config = await measureOwnConfig(readConfig(flags.config), plan.commands, plan.notes);
  } else {
    for (const part of parts.length > 0 ? parts : narrowed ? (["match"] as const) : PARTS) {
      progress(part);
      await unlessSkipped(`\`${part}\``, plan.notes, async () =>
        Object.assign(results, { [part]: await MEASURES[part](plan) }),
      );
    }
  }
  progress("done");
  results.notes.push(...plan.notes);
  console.log(flags.json ? JSON.stringify({ ...results, targets: targets(results) }, null, 2) : report(results));
  if (flags["update-docs"]) updateDocs(results);
}

await main(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof BadInput)) throw error;
  console.error(error.message);
  process.exitCode = 2;
});
