// Whether something that the user approved earlier covers an ask.
import { isPathSurface } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import { relativeWithin } from "../engine/path.js";
import type { Machine } from "../paths/disk.js";
import { matchCommand } from "./command-checks.js";
import { matchPlace } from "./file-checks.js";
import { type Finding, spellingsOf, surfacesOf } from "./finding.js";
import { expandPattern } from "./patterns.js";
import { createRulebook, rulesOf } from "./rulebook.js";
import type { Approval } from "./types.js";

export type Approvals = {
  /** The pattern that covers it. `whole` is the text of the shell call that it is part of. */
  covering(finding: Finding, whole: string | undefined): string | undefined;
  dispose(): void;
};

/** Asks that say nothing of what will run, so that only the very same command can have been approved. */
export const needsWholeCommand = ({ cause, command }: Finding): boolean =>
  cause.kind === "unreadable" || cause.kind === "unknown-word" || command?.taintedBy !== undefined;

const asRule = ({ surface, pattern }: Approval): Rule => ({
  surface,
  pattern,
  action: "allow",
  source: "",
  line: 0,
  column: 0,
});

export function compileApprovals(approvals: readonly Approval[], machine: Machine): Approvals {
  const book = createRulebook(approvals.filter(({ exact }) => !exact).map(asRule), machine);
  const exactRules = approvals.filter(({ exact }) => exact).map(asRule);

  function exactly(surface: string, values: readonly string[]): string | undefined {
    const isSame = (pattern: string, value: string): boolean =>
      isPathSurface(surface)
        ? relativeWithin(value, expandPattern(pattern, surface, machine), machine.platform) === ""
        : pattern === value;
    return rulesOf(exactRules, surface).find(({ pattern }) => values.some((value) => isSame(pattern, value)))?.pattern;
  }

  function onSurface(surface: string, finding: Finding): string | undefined {
    const { place, command } = finding;
    const table = book.table(surface);
    if (place) return table.rules[matchPlace(table, place)]?.pattern ?? exactly(surface, [place.real ?? place.path]);
    if (!command) {
      const values = spellingsOf(finding);
      return table.rules[Math.max(...values.map((value) => table.last(value)))]?.pattern ?? exactly(surface, values);
    }
    const own = table.rules[matchCommand(table, command)]?.pattern;
    if (own !== undefined) return own;
    // Approving `sudo make install` as it stands approves the command inside it.
    const texts = command.spellings.flatMap(({ text, exact }) => (exact ? [text] : []));
    for (let outer = command.parent; outer; outer = outer.parent)
      if (outer.role === "privileged") texts.push(outer.text);
    return exactly(surface, texts);
  }

  return {
    covering(finding, whole) {
      if (approvals.length === 0 || finding.cause.kind === "policy-file" || finding.cause.kind === "limit")
        return undefined;
      const asWhole = whole !== undefined && !finding.place ? exactly(finding.surface, [whole]) : undefined;
      if (asWhole !== undefined || needsWholeCommand(finding)) return asWhole;
      const patterns = surfacesOf(finding).map((surface) => onSurface(surface, finding));
      return patterns.includes(undefined) ? undefined : patterns[0];
    },
    dispose: book.dispose,
  };
}
