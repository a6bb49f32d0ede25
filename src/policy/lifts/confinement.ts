// What a running sandbox changes about the decision on a bash call.
//
//   the call                                          runs      and
//   needs no credentials and no daemon                inside    its default asks are lifted
//   needs them, and otherwise only reads              outside   the ordinary rules decide
//   needs them, and does something else too           outside   a person must agree
//   is made with `bash_unconfined`                    outside   a person must agree

import type { Disk } from "../../paths/disk.js";
import { gitOn } from "../../paths/git.js";
import { baseName, parentPath } from "../../paths/syntax.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { Access } from "../access/accesses.js";
import { type FullCheck, makeCheck, type Placement } from "../check.js";
import { shownAs } from "../checks/commands.js";
import type { Approvals } from "./approvals.js";
import { isOrdinaryPlace } from "./edits.js";
import { isDefaultAsk } from "./lifts.js";

/** The sandbox does not stop these: it lets the project be wiped, and an allowed host be sent anything. */
const NOT_CONTAINED: readonly EffectOrUnknown[] = ["destructive", "secret", "remote-read", "remote-write"];

const commandsIn = (accesses: readonly Access[]): ShellCommand[] =>
  accesses.flatMap((access) => (access.kind === "command" && !access.command.isElsewhere ? [access.command] : []));

const leavesSandbox = ({ needsHost, role }: ShellCommand): boolean => needsHost || role === "privileged";

export const placementOf = (accesses: readonly Access[]): Placement =>
  commandsIn(accesses).some(leavesSandbox) ? "outside" : "inside";

/** As with `GIT_SSH_COMMAND=x git fetch`, a command whose effects are unknown may run anything out there. */
const ridesAlong = (command: ShellCommand): boolean =>
  leavesSandbox(command) ? command.effects.includes("unknown") : command.effects.some((effect) => effect !== "read");

export const askToLeave = (value: string, reason?: string): FullCheck =>
  makeCheck({ surface: "bash", value }, { action: "ask", cause: { kind: "unconfined", command: reason } });

/** For a call that runs outside: an ask if it takes more with it than reads. */
export function checkRide(accesses: readonly Access[], text: string): FullCheck[] {
  const commands = commandsIn(accesses);
  const reason = commands.find(leavesSandbox);
  const takesMore = commands.some(ridesAlong) || accesses.some(({ kind }) => kind === "unreadable");
  return reason && takesMore ? [askToLeave(text, shownAs(reason))] : [];
}

/** A search meets the mask and not the file. What git tracks has no mask, and a mask does not follow a link. */
function isMasked(disk: Disk, { reached, place, action, direction, cause }: FullCheck): boolean {
  if (direction !== "read" || !place || place.outside || place.real !== place.path) return false;
  // A folder that cannot be listed is masked whole.
  if (cause.kind === "limit") return true;
  if (action !== "deny" || reached?.entry.kind !== "file") return false;
  return !gitOn(disk).tracked(parentPath(place.path, disk.platform))?.idOf(baseName(place.path, disk.platform));
}

/** `mayHideDenied` tells whether a part that cannot be read could be a command that some rule denies. */
export function liftConfined(
  checks: readonly FullCheck[],
  disk: Disk,
  approvals: Approvals,
  mayHideDenied: () => boolean,
): FullCheck[] {
  function isContained(check: FullCheck): boolean {
    const { command, place, surface, cause, askingEffects } = check;
    if (cause.kind === "unreadable") return surface === "bash" && !mayHideDenied();
    if (!isDefaultAsk(check)) return false;
    if (command) return !(askingEffects ?? command.effects).some((effect) => NOT_CONTAINED.includes(effect));
    // A redirect does nothing that the command before it could not do.
    return place ? surface === "write" && isOrdinaryPlace(disk, place, checks, approvals) : surface === "bash";
  }
  return checks.map((check) =>
    isMasked(disk, check) || (check.action === "ask" && isContained(check))
      ? makeCheck(check, { action: "allow", cause: { kind: "confined" } })
      : check,
  );
}
