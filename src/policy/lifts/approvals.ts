// Whether something that the user approved earlier covers an ask.

import { directed, isPathSurface } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import { relativeWithin } from "../../engine/path.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { type Place, relativeToReal } from "../../paths/place.js";
import { isAbsolute } from "../../paths/syntax.js";
import { temporaryDirectories } from "../../paths/temporary.js";
import type { ShellCommand } from "../../shell/types.js";
import { allBelow } from "../advice/suggest-place.js";
import { type FullCheck, spellingsOf, surfacesOf } from "../check.js";
import { matchPlace } from "../checks/files.js";
import { matchCommand } from "../rules/command-match.js";
import { expandExactPath } from "../rules/patterns.js";
import { createRuleSet, rulesOf } from "../rules/rule-set.js";
import { allowRule, lastOfAny } from "../rules/rule-table.js";
import type { Approval } from "../types.js";
import { isApprovable, needsWholeCommand } from "./lifts.js";

export type Approvals = {
  /** The pattern that covers it. `whole` is the text of the shell call that it is part of. */
  covering(check: FullCheck, whole: string | undefined): string | undefined;
  dispose(): void;
};

/** Whether its words leave open what it does, because its input is a script or a heredoc. */
export const dependsOnInput = (command: ShellCommand): boolean =>
  command.approvalLimits().dependsOnInput || command.children.some(dependsOnInput);

const asRule = ({ surface, pattern }: Approval): Rule => allowRule(surface, pattern);

/** Whoever may replace a file may edit it. For a check of `edit`, this is the surface that `write` is checked on. */
function asWrite({ tool, surface, direction }: FullCheck): string | undefined {
  if (tool !== "edit" || direction === "read") return undefined;
  return surface === "edit" ? "write" : directed(surface, "write");
}

/** A container may keep the home directory or the project in /tmp. An approval for scratch files is not meant for those. */
function overreaches(pattern: string, { real, outside }: Place, machine: Machine): boolean {
  const disk = openDisk(machine);
  if (real === undefined || (outside && relativeToReal(disk, real, disk.home) === undefined)) return false;
  const own = disk.resolve(outside ? disk.home : disk.cwd).path;
  return temporaryDirectories(disk).some(
    (directory) => allBelow(directory, disk) === pattern && relativeWithin(own, directory, disk.platform),
  );
}

export function compileApprovals(approvals: readonly Approval[], machine: Machine): Approvals {
  const ruleSet = createRuleSet(approvals.filter(({ exact }) => !exact).map(asRule), machine);
  const exactRules = approvals.filter(({ exact }) => exact).map(asRule);

  function exactly(surface: string, values: readonly string[]): string | undefined {
    const isSame = (pattern: string, value: string): boolean =>
      isPathSurface(surface)
        ? relativeWithin(value, expandExactPath(pattern, machine), machine.platform) === ""
        : pattern === value;
    return rulesOf(exactRules, surface).find(({ pattern }) => values.some((value) => isSame(pattern, value)))?.pattern;
  }

  /** The real path, also as it is spelled from a home or temporary directory that lies behind a link. */
  function ownNames({ real, path, spellings }: Place): string[] {
    if (real === undefined) return [path];
    return spellings.flatMap(({ text, isGiven }) => (isGiven || !isAbsolute(text, machine.platform) ? [] : [text]));
  }

  function onSurface(surface: string, check: FullCheck): string | undefined {
    const { place, command } = check;
    const table = ruleSet.table(surface);
    if (place) {
      const counts = (index: number): boolean => !overreaches(table.rules[index]?.pattern ?? "", place, machine);
      return table.rules[matchPlace(table, place, counts)]?.pattern ?? exactly(surface, ownNames(place));
    }
    if (!command) {
      const values = spellingsOf(check);
      return table.rules[lastOfAny(table, values)]?.pattern ?? exactly(surface, values);
    }
    const patterns = (check.askingEffects ?? command.effects).map(
      (effect) => table.rules[matchCommand(table.forEffect(effect), command).index]?.pattern,
    );
    if (patterns[0] !== undefined && !patterns.includes(undefined)) return patterns[0];
    // `python3 -` says nothing of the script, so only an approval of the whole call covers that.
    if (dependsOnInput(command)) return undefined;
    // Approving `sudo make install` as it stands approves the command inside it.
    const texts = command.spellings().flatMap(({ text, exact }) => (exact ? [text] : []));
    for (let outer = command.parent; outer; outer = outer.parent)
      if (outer.role === "privileged") texts.push(outer.text);
    return exactly(surface, texts);
  }

  return {
    covering(check, whole) {
      if (approvals.length === 0 || !isApprovable(check)) return undefined;
      const asWhole = whole !== undefined && !check.place ? exactly(check.surface, [whole]) : undefined;
      if (asWhole !== undefined || needsWholeCommand(check)) return asWhole;
      const patterns = surfacesOf(check).map((surface) => onSurface(surface, check));
      if (!patterns.includes(undefined)) return patterns[0];
      const wider = asWrite(check);
      return wider && onSurface(wider, check);
    },
    dispose: ruleSet.dispose,
  };
}
