// The narrowest approvals that would let a call through next time.

import { UNKNOWN } from "../basics/unknown.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import { directed, NETWORK, undirected } from "../config/surfaces.js";
import { isPathWithinDirectory } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { type Place, relativeToReal, shortenPath } from "../paths/place.js";
import { joinPath, parentPath } from "../paths/syntax.js";
import type { FullCheck, FullDecision } from "./check.js";
import { isApprovable, needsWholeCommand } from "./lifts.js";
import { hasWildcard } from "./patterns.js";
import { isDefault } from "./rule-set.js";
import { suggestForCommand } from "./suggest-command.js";
import type { Approval } from "./types.js";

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

/** The host on any port. The port is named too if it is not the web's, or if the rule that asks names one. */
function hostApproval({ values: [key = "*"] = [], rule }: FullCheck): Pick<Approval, "pattern" | "exact"> {
  // As a wildcard, the `*` of a tool named `network` would approve every host.
  if (hasWildcard(key)) return { pattern: key, exact: true };
  const namesPort = /:\d+$/.test(rule?.pattern ?? "");
  return { pattern: key.replace(namesPort ? /:\0?$/ : /:(80|443|\0|)$/, "") };
}

function suggest(check: FullCheck, whole: string | undefined, machine: Machine): Approval[] {
  const { surface, value, direction, place, command } = check;
  if (!isApprovable(check)) return [];
  if (needsWholeCommand(check)) return whole === undefined ? [] : [{ surface, pattern: whole, exact: true }];
  if (place?.path.includes(UNKNOWN)) return [];
  if (place) {
    const exact = { pattern: shortenPath(place.real ?? place.path, machine), exact: true };
    // If a rule asks about `*.sql` in particular, an approval for the whole folder would undo it.
    const isSingledOut = !isDefault(check) && hasWildcard(check.rule?.pattern.slice(0, -1) ?? "");
    return [{ surface: directed(surface, direction), ...(isSingledOut ? exact : pathPattern(place, machine)) }];
  }
  if (surface === NETWORK) return [{ surface, ...hostApproval(check) }];
  if (!command) return [value === "*" ? { surface, pattern: value } : { surface, pattern: value, exact: true }];
  return suggestForCommand(check, command, whole);
}

/** At least one for each asking part. Empty if some part can only ever be allowed once. */
export function suggestApprovals({ checks, command }: FullDecision, machine: Machine): Approval[] {
  const approvals = checks.filter(({ action }) => action === "ask").map((check) => suggest(check, command, machine));
  const isUsable = ({ pattern }: Approval): boolean =>
    pattern !== "" && pattern.length <= CONFIG_LIMITS.patternLength * 16;
  if (!approvals.every((list) => list.length > 0 && list.every(isUsable))) return [];
  return [...new Map(approvals.flat().map((approval) => [JSON.stringify(approval), approval])).values()];
}

/** The same approval for reading and writing, if it is for one of them. */
export function bothDirections(approval: Approval): Approval {
  return { ...approval, surface: undirected(approval.surface) };
}
