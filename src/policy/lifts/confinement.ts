// What a running sandbox changes about the decision on a bash call.
//
//   the call                                          runs      and
//   needs no credentials and no daemon                inside    its default asks and masked reads are lifted
//   needs them, and otherwise only reads              outside   the ordinary rules decide
//   needs them, and does something else too           outside   a person must agree
//   is made with `bash_unconfined`                    outside   a person must agree

import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import { gitOn } from "../../paths/git.js";
import { baseName, parentPath } from "../../paths/syntax.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { Access } from "../access/accesses.js";
import { type FullCheck, makeCheck, type Placement } from "../check.js";
import { shownAs } from "../checks/commands.js";
import type { Situation } from "../situation.js";
import { isOrdinaryPlace } from "./edits.js";
import type { Lift } from "./lifts.js";

/** The sandbox does not stop these: it lets the project be wiped, and an allowed host be sent anything. */
const NOT_CONTAINED: readonly EffectOrUnknown[] = ["destructive", "secret", "remote-read", "remote-write"];

const commandsIn = (accesses: readonly Access[]): ShellCommand[] =>
  accesses.flatMap((access) => (access.kind === "command" && !access.command.isElsewhere ? [access.command] : []));

const leavesSandbox = ({ needsHost, role }: ShellCommand): boolean => needsHost || role === "privileged";

export const placementOf = (accesses: readonly Access[]): Placement =>
  commandsIn(accesses).some(leavesSandbox) ? "outside" : "inside";

/** As with `GIT_SSH_COMMAND=x git fetch`, a command whose effects are unknown may run anything out there. */
const mayDoMore = (command: ShellCommand): boolean =>
  leavesSandbox(command) ? command.effects.includes("unknown") : command.effects.some((effect) => effect !== "read");

const askToLeave = (value: string, reason?: string): FullCheck =>
  makeCheck({ surface: "bash", value }, { action: "ask", cause: { kind: "unconfined", command: reason } });

/** The ask of the last two rows above. */
export function checkLeavingSandbox({ tool, placement, accesses, command: text = "*" }: Situation): FullCheck[] {
  if (tool === UNCONFINED_TOOL) return [askToLeave(text)];
  if (placement !== "outside") return [];
  const commands = commandsIn(accesses);
  const reason = commands.find(leavesSandbox);
  const doesMore = commands.some(mayDoMore) || accesses.some(({ kind }) => kind === "unreadable");
  return reason && doesMore ? [askToLeave(text, shownAs(reason))] : [];
}

/** A search meets the mask and not the file. What is tracked or lent has no mask, and a mask follows no link. */
function isMaskedRead({ disk, lending }: Situation, { place, direction, cause }: FullCheck): boolean {
  if (direction !== "read" || !place || place.outside || place.real !== place.path) return false;
  // A folder that cannot be listed is masked whole.
  if (cause.kind === "limit") return true;
  if (lending.lends(disk, place)) return false;
  return !gitOn(disk).tracked(parentPath(place.path, disk.platform))?.idOf(baseName(place.path, disk.platform));
}

export function bySandbox(situation: Situation, checks: readonly FullCheck[]): Lift | undefined {
  const { placement, disk, approvals } = situation;
  function isContained(check: FullCheck): boolean {
    const { action, command, place, surface, cause, askingEffects } = check;
    if (action === "deny" || cause.kind === "limit") return isMaskedRead(situation, check);
    if (cause.kind === "unreadable") return surface === "bash";
    if (command) return !(askingEffects ?? command.effects).some((effect) => NOT_CONTAINED.includes(effect));
    // A redirect does nothing that the command before it could not do.
    return place ? surface === "write" && isOrdinaryPlace(disk, place, checks, approvals) : surface === "bash";
  }
  return placement === "inside" ? (check) => (isContained(check) ? { kind: "confined" } : undefined) : undefined;
}
