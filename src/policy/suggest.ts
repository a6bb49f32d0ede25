// The narrowest approvals that would let a call through next time.

import { UNKNOWN } from "../basics/unknown.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import { directed, undirected } from "../config/surfaces.js";
import { isPathWithinDirectory } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { type Place, relativeToReal, shortenPath } from "../paths/place.js";
import { joinPath, parentPath } from "../paths/syntax.js";
import type { ShellCommand } from "../shell/types.js";
import type { FullCheck, FullDecision } from "./check.js";
import { isApprovable, needsWholeCommand } from "./lifts.js";
import { hasWildcard } from "./patterns.js";
import { isDefault } from "./rule-set.js";
import type { Approval } from "./types.js";

function commandPattern({ words, approvalWidth, role, text }: ShellCommand): Pick<Approval, "pattern" | "exact"> {
  const prefix = words.slice(0, approvalWidth);
  // An option in the prefix would leave the subcommand open, except for the `-m` of `python -m pytest`.
  const isPlain = (word: string, index: number): boolean =>
    /^[^\s*?\0-][^\s*?\0]*$/.test(word) || (word === "-m" && index === 1 && /^python/.test(words[0] ?? ""));
  const isGeneral = role === "command" && prefix.length === approvalWidth && prefix.every(isPlain);
  return isGeneral ? { pattern: `${prefix.join(" ")} *` } : { pattern: text, exact: true };
}

function pathPattern({ path, real, isDirectory }: Place, machine: Machine): Pick<Approval, "pattern" | "exact"> {
  const { platform, home, cwd } = machine;
  if (real === undefined) return { pattern: path, exact: true };
  const directory = isDirectory ? real : parentPath(real, platform);
  // A root, the home directory, and whatever holds the project are too much to give for one file.
  const isWide = [home, parentPath(cwd, platform)].some((wide) => isPathWithinDirectory(wide, directory, platform));
  if (isWide || parentPath(directory, platform) === directory || hasWildcard(directory)) {
    return { pattern: shortenPath(real, machine), exact: true };
  }
  const isProjectRoot = relativeToReal(openDisk(machine), directory, cwd) === "";
  return isProjectRoot
    ? { pattern: shortenPath(real, machine), exact: true }
    : { pattern: joinPath(shortenPath(directory, machine), "*", platform) };
}

function suggest(check: FullCheck, whole: string | undefined, machine: Machine): Approval | undefined {
  const { surface, value, direction, place, command } = check;
  if (!isApprovable(check)) return undefined;
  if (needsWholeCommand(check)) return whole === undefined ? undefined : { surface, pattern: whole, exact: true };
  if (place?.path.includes(UNKNOWN)) return undefined;
  // If a rule asks about `git push --force *` in particular, an approval for all of `git push *` would undo it.
  const isSingledOut = !isDefault(check);
  if (place) {
    const exact = { pattern: shortenPath(place.real ?? place.path, machine), exact: true };
    return {
      surface: directed(surface, direction),
      ...(isSingledOut && hasWildcard(check.rule?.pattern.slice(0, -1) ?? "") ? exact : pathPattern(place, machine)),
    };
  }
  if (!command) return value === "*" ? { surface, pattern: value } : { surface, pattern: value, exact: true };
  let elevated: ShellCommand | undefined;
  for (let outer = command.parent; outer; outer = outer.parent) if (outer.role === "privileged") elevated = outer;
  const general = elevated ? { pattern: elevated.text, exact: true } : commandPattern(command);
  const isWider = isSingledOut && !general.exact && (check.rule?.pattern.length ?? 0) > general.pattern.length;
  if (!isWider && !general.exact) return { surface, ...general };
  // `rm $f` or xargs's `rm {}` would stand for every rm, so they are approved with what fills them in.
  const { text, words } = elevated ?? command;
  const isOpen = /\$(?!\{?HOME\b)/.test(text.replace(/'[^']*'/g, "")) || words.some((word) => word.includes(UNKNOWN));
  return { surface, pattern: (isOpen && whole) || text, exact: true };
}

/** One for each asking part. Empty if some part can only ever be allowed once. */
export function suggestApprovals({ checks, command }: FullDecision, machine: Machine): Approval[] {
  const approvals = checks.filter(({ action }) => action === "ask").map((check) => suggest(check, command, machine));
  const usable = approvals.filter(
    (each): each is Approval =>
      Boolean(each?.pattern) && (each?.pattern.length ?? 0) <= CONFIG_LIMITS.patternLength * 16,
  );
  if (usable.length < approvals.length) return [];
  return [...new Map(usable.map((approval) => [JSON.stringify(approval), approval])).values()];
}

/** The same approval for reading and writing, if it is for one of them. */
export function bothDirections(approval: Approval): Approval {
  return { ...approval, surface: undirected(approval.surface) };
}
