// How much of a command a suggested approval must name.
import { findProgram } from "./catalog.js";
import type { Line } from "./line.js";

/** Under any version too, as in `lua5.4`. */
function isExactOnly(name: string): boolean {
  return (findProgram(name) ?? findProgram(name.replace(/(?<![\d.])[\d.]+$/, "")))?.command.approval === "exact";
}

/** How many of its first words stand for the command, as `npm run build` does. Undefined if only all of them do. */
export function approvalWidth({ levels, words }: Line, program: string): number | undefined {
  if (isExactOnly(program) || levels.some(({ command }) => command.approval === "exact")) return undefined;
  // A program that has subcommands is never approved without one.
  const widths = levels.map(
    ({ command }, depth) => depth + 1 + Number(command.approval ?? (command.subcommands ? 1 : 0)),
  );
  const width = Math.max(...widths);
  // `conda run python` is as bare as `python`.
  const lastWord = words[(levels.at(-1)?.at ?? 0) + width - levels.length];
  return width > levels.length && isExactOnly(lastWord?.text ?? "") ? undefined : width;
}
