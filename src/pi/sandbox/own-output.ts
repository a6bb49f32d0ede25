// Tells what a call's programs said of themselves from what they only printed, such as an old log.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { Access } from "../../policy/access/accesses.js";
import type { ShellCommand } from "../../shell/types.js";

const MOST_BYTES = 1_000_000;
const MOST_FILES = 10;
const MOST_LINES = 200;

export const commandsOf = (accesses: readonly Access[]): ShellCommand[] =>
  accesses.flatMap((access) => (access.kind === "command" ? [access.command] : []));

/** Empty unless it is a small, plain file. */
export function smallText(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/** The last lines that show this symptom, and that do not merely come from a file. */
export function ownLines(output: string, symptom: RegExp, accesses: readonly Access[]): string[] {
  const lines = symptom.test(output) ? output.split("\n").filter((line) => symptom.test(line)) : [];
  if (lines.length === 0) return [];
  const commands = commandsOf(accesses);
  const files = accesses.filter((access) => access.kind === "file");
  // As in `make >log; cat log`, a file that the call writes holds its own output.
  const written = files.filter(({ direction }) => direction === "write").map(({ place }) => place.path);
  const onlyPrints =
    written.length === 0 &&
    !accesses.some(({ kind }) => kind === "unreadable") &&
    commands.every(({ effects }) => effects.every((effect) => effect === "read"));
  // Such a program, and the shell, begin a complaint with their name.
  const speakers = ["bash", "error", "fatal", "warning", ...commands.map(({ program }) => program)];
  const isComplaint = (line: string): boolean => speakers.includes(basename(/^([^\s:]+): /.exec(line)?.[1] ?? ""));
  const texts = files
    .filter(({ direction, place }) => direction === "read" && !written.includes(place.path))
    .slice(0, MOST_FILES)
    .map(({ place }) => smallText(place.path));
  return lines
    .slice(-MOST_LINES)
    .filter((line) => (!onlyPrints || isComplaint(line)) && !texts.some((text) => text.includes(line.trim())));
}
