// The lines by which one draft can be told from the others.
import type { Source } from "../setup.js";
import { type Draft, isEdited } from "./drafts.js";

const MOST_LINES = 2;

/** A comma comes and goes with the next line, and a bracket alone says nothing. */
const linesOf = (sources: readonly Source[]): Set<string> =>
  new Set(
    sources
      .flatMap(({ text }) => text.split("\n"))
      .map((line) => line.trim().replace(/,$/, ""))
      .filter((line) => /\w/.test(line)),
  );

/** The lines that were added and removed. For a draft without edits, all that are no comment. */
function ownLines(draft: Draft): string[] {
  const [now, before] = [linesOf(draft.setup.sources), linesOf(draft.loaded)];
  if (!isEdited(draft)) return [...now].filter((line) => !line.startsWith("//") && !line.endsWith("{"));
  const only = (lines: Set<string>, other: Set<string>, sign: string): string[] =>
    [...lines].filter((line) => !other.has(line)).map((line) => `${sign} ${line}`);
  return [...only(now, before, "+"), ...only(before, now, "−")];
}

/** For each draft, the lines that the fewest of the others share. */
export function tellingLines(drafts: readonly Draft[]): Map<Draft, string[]> {
  const all = drafts.map((draft) => [draft, ownLines(draft)] as const);
  const counts = new Map<string, number>();
  for (const line of all.flatMap(([, lines]) => lines)) counts.set(line, (counts.get(line) ?? 0) + 1);
  const byRarity = (a: string, b: string): number => (counts.get(a) ?? 0) - (counts.get(b) ?? 0);
  return new Map(all.map(([draft, lines]) => [draft, lines.sort(byRarity).slice(0, MOST_LINES)]));
}
