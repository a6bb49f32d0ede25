// Real commands for each effect, from the examples in the table of programs.
import type { EffectOrUnknown } from "../programs/effects.js";
import type { Command } from "../programs/spec.js";
import { FAMILIES } from "../programs/table/index.js";

type Example = { command: string; effects: string[] };

/** Readers know these best, so their examples come first. */
const FAMILIAR = ["Git", "Coreutils", "Forges", "JavaScript"];

function examplesIn(program: Command): Example[] {
  // A set, because a row may be its own subcommand, as gcloud's groups are.
  const rows = new Set([program]);
  for (const { subcommands = {} } of rows) for (const row of Object.values(subcommands)) rows.add(row);
  return [...rows]
    .flatMap(({ examples = {} }) => Object.entries(examples))
    .flatMap(([effects, commands]) => commands.map((command) => ({ command, effects: effects.split("+") })));
}

const hasOptions = ({ command }: Example): number => Number(command.includes(" -"));

let all: Example[] | undefined;

/** Single commands with this effect. Those that have no other come first, and among them those without options. */
export function commandsWith(effect: EffectOrUnknown | "any"): string[] {
  all ??= [...new Set([...FAMILIAR, ...Object.keys(FAMILIES)])]
    .flatMap((family) => Object.values(FAMILIES[family]?.() ?? {}).flatMap(examplesIn))
    .filter(({ command }) => !/[|&;<>$`\n]/.test(command))
    .sort((a, b) => a.effects.length - b.effects.length || hasOptions(a) - hasOptions(b));
  return all.filter(({ effects }) => effect === "any" || effects.includes(effect)).map(({ command }) => command);
}
