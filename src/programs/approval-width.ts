// How much of a command a suggested approval must name.
import { findProgram } from "./catalog.js";
import type { Line } from "./line.js";

/** Under any version too, as in `lua5.4`. */
function isExactOnly(name: string): boolean {
  return (findProgram(name) ?? findProgram(name.replace(/(?<![\d.])[\d.]+$/, "")))?.command.approval === "exact";
}

/** How many of its first words stand for the command, as `npm run build` does. Undefined if only all of them do. */
export function approvalWidth({ levels, options, words }: Line, program: string): number | undefined {
  // A module is a program of its own, as in `python -m pytest`.
  if (options[0]?.name === "-m" && options[0].start === 1 && levels[0]?.name === "python") return 3;
  if (isExactOnly(program) || levels.some(({ command }) => command.approval === "exact")) return undefined;
  const widths = levels.map(
    ({ command }, depth) => depth + 1 + Number(command.approval ?? (command.subcommands ? 1 : 0)),
  );
  const width = Math.max(...widths);
  // `uv run python` is as bare as `python`.
  return isExactOnly(words[(levels.at(-1)?.at ?? 0) + width - levels.length]?.text ?? "") ? undefined : width;
}
