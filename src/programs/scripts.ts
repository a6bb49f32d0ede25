// A script of `package.json` is the same script whichever program runs it, so an ask or a deny on one holds for them all.

import { isNamed } from "./given.js";
import type { Line } from "./line.js";
import type { Command } from "./spec.js";
import { type Word, wordAt } from "./word.js";

/** Stands for the program in such a command or rule. No real program's name is empty. */
export const ANY_MANAGER = "";

const RUNS_SCRIPTS = new WeakMap<Command, boolean>();

/** Whether any line of this program runs one. It is asked once for each rule, so the answer is kept. */
export function runsScripts(row: Command): boolean {
  if (!RUNS_SCRIPTS.has(row))
    RUNS_SCRIPTS.set(
      row,
      [row, ...Object.values(row.subcommands ?? {})].some(({ runsScript }) => runsScript),
    );
  return RUNS_SCRIPTS.get(row) === true;
}

/** The name of the script that the line runs, and then its other operands. Empty if it runs none. */
export function scriptOf({ command: { runsScript }, levels, options, operands, rest, words }: Line): Word[] {
  if (!runsScript) return [];
  const others = [...operands.map(({ word }) => word), ...(rest?.words ?? [])].filter(({ text }) => text !== "--");
  if (runsScript === "operand") return others;
  if (runsScript === "itself") return [wordAt(words[0] as Word, levels.at(-1)?.name ?? ""), ...others];
  const name = options.findLast((option) => isNamed(option, [runsScript]))?.value;
  return name ? [name, ...others] : [];
}

/** One manager keeps an option after the name for itself, and another hands it to the script. So both lists count. */
export function scriptSpellings(line: Line): Word[][] {
  const [name, ...others] = scriptOf(line);
  if (!name) return [];
  const at = line.words.indexOf(name);
  const following = at < 0 ? others : line.words.slice(at + 1).filter(({ text }) => text !== "--");
  return [others.filter(({ text }) => text[0] !== "-"), following].map((list) => [name, ...list]);
}
