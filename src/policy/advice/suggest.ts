// The narrowest approvals that would let a call through next time.

import { UNKNOWN } from "../../basics/unknown.js";
import { CONFIG_LIMITS } from "../../config/limits.js";
import { directed, NETWORK, undirected } from "../../config/surfaces.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { type Place, shortenPath } from "../../paths/place.js";
import type { FullCheck, FullDecision } from "../check.js";
import { isApprovable, needsWholeCommand } from "../lifts/lifts.js";
import { anchorPattern, expandPattern, hasWildcard } from "../rules/patterns.js";
import { isDefault } from "../rules/rule-set.js";
import type { Approval } from "../types.js";
import { suggestForCommand } from "./suggest-command.js";
import { type Area, areasAround } from "./suggest-place.js";

/** `place` may reach to the whole repository or temporary directory around a file. */
type Reach = "place" | "folder";

function suggestForPlace(check: FullCheck, place: Place, machine: Machine, reach: Reach): Approval {
  const { surface, direction, rule } = check;
  // If a rule asks about `*.sql` in particular, an approval for the whole folder would undo it.
  const isSingledOut = !isDefault(check) && hasWildcard(rule?.pattern.slice(0, -1) ?? "");
  // A rule that asks about one folder of a repository is no reason to approve the rest of that.
  const lengthOf = (pattern = ""): number => anchorPattern(expandPattern(pattern, surface, machine), machine).length;
  const fitsRule = ({ kind, pattern }: Area): boolean =>
    kind === "folder" || (reach === "place" && (isDefault(check) || lengthOf(pattern) >= lengthOf(rule?.pattern)));
  const area = isSingledOut ? undefined : areasAround(openDisk(machine), place).find(fitsRule);
  if (!area)
    return {
      surface: directed(surface, direction),
      pattern: shortenPath(place.real ?? place.path, machine),
      exact: true,
    };
  // A scratch file is written in order to be read back.
  const isScratch = area.kind === "temporary" && direction === "write";
  return { surface: isScratch ? surface : directed(surface, direction), pattern: area.pattern };
}

/** The host on any port. The port is named too if it is not the web's, or if the rule that asks names one. */
function hostApproval({ values: [key = "*"] = [], rule }: FullCheck): Pick<Approval, "pattern" | "exact"> {
  // As a wildcard, the `*` of a tool named `network` would approve every host.
  if (hasWildcard(key)) return { pattern: key, exact: true };
  const namesPort = /:\d+$/.test(rule?.pattern ?? "");
  return { pattern: key.replace(namesPort ? /:\0?$/ : /:(80|443|\0|)$/, "") };
}

function suggest(check: FullCheck, decision: FullDecision, machine: Machine, reach: Reach): Approval[] {
  const whole = decision.command;
  const { surface, value, place, command } = check;
  if (!isApprovable(check)) return [];
  if (needsWholeCommand(check)) return whole === undefined ? [] : [{ surface, pattern: whole, exact: true }];
  if (place?.path.includes(UNKNOWN)) return [];
  if (place) return [suggestForPlace(check, place, machine, reach)];
  if (surface === NETWORK) return [{ surface, ...hostApproval(check) }];
  if (!command) return [value === "*" ? { surface, pattern: value } : { surface, pattern: value, exact: true }];
  return suggestForCommand(check, command, decision);
}

/** At least one for each asking part. Empty if some part can only ever be allowed once. */
export function suggestApprovals(decision: FullDecision, machine: Machine, reach: Reach = "place"): Approval[] {
  const approvals = decision.checks
    .filter(({ action }) => action === "ask")
    .map((check) => suggest(check, decision, machine, reach));
  const isUsable = ({ pattern }: Approval): boolean =>
    pattern !== "" && pattern.length <= CONFIG_LIMITS.patternLength * 16;
  if (!approvals.every((list) => list.length > 0 && list.every(isUsable))) return [];
  return [...new Map(approvals.flat().map((approval) => [JSON.stringify(approval), approval])).values()];
}

/** The same approval for reading and writing, if it is for one of them. */
export function bothDirections(approval: Approval): Approval {
  return { ...approval, surface: undirected(approval.surface) };
}
