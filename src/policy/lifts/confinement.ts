// What a running sandbox changes about the decision on a bash call.
//
//   the call                                          runs      and
//   needs no credentials and no daemon                inside    its default asks and masked reads are lifted
//   needs them, and otherwise only reads              outside   the ordinary rules decide
//   needs them, and does something else too           outside   a person must agree
//   is made with `bash_unconfined`                    outside   a person must agree
//
// A command in `sandbox.outside` counts as one that needs them. Where that list names all that a call does, the user has
// agreed already.

import { UNKNOWN } from "../../basics/unknown.js";
import { NETWORK, UNCONFINED_TOOL } from "../../config/surfaces.js";
import { gitOn } from "../../paths/git.js";
import { baseName, parentPath } from "../../paths/syntax.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { Access, CommandAccess } from "../access/accesses.js";
import { type Host, hostKey } from "../access/hosts.js";
import { hostsWithin, starts, surelyNamesHost } from "../access/named-hosts.js";
import { type FullCheck, makeCheck, type Placement } from "../check.js";
import { shownAs } from "../checks/commands.js";
import type { Situation } from "../situation.js";
import type { Cause } from "../types.js";
import { heldForPlace } from "./edits.js";
import type { Lift } from "./lifts.js";
import type { Matcher, OutsideList } from "./outside.js";

/** The sandbox does not stop these: it lets the project be wiped, and an allowed host be sent anything. */
const NOT_CONTAINED: readonly EffectOrUnknown[] = ["destructive", "secret", "remote-read", "remote-write"];

const REMOTE: readonly EffectOrUnknown[] = ["remote-read", "remote-write"];

/** The names that a confined command reaches without the proxy. */
export const LOOPBACK = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

type Entries = Pick<OutsideList, "isListed" | "chains">;

const commandsIn = (accesses: readonly Access[]): CommandAccess[] =>
  accesses.filter((access) => access.kind === "command").filter(({ command }) => !command.isElsewhere);

const needsHost = ({ command }: CommandAccess): boolean => command.needsHost || command.role === "privileged";

/** As with `GIT_SSH_COMMAND=x git fetch`, a command whose effects are unknown may run anything out there. */
const mayDoMore = (access: CommandAccess): boolean =>
  access.command.effects.some((effect) => (needsHost(access) ? effect === "unknown" : effect !== "read"));

/** As with an allow, a pattern for `npx tsc` speaks for the `tsc` in it. */
const isRunByRunner = ({ role, parent }: ShellCommand): boolean =>
  role !== "privileged" && parent !== undefined && (parent.role === "runner" || isRunByRunner(parent));

/** The commands that a chain has to name. One that only reads may come along with any. */
export const partsOfCall = (accesses: readonly Access[], { isListed }: Entries): CommandAccess[] =>
  commandsIn(accesses).filter(
    (access) => !isRunByRunner(access.command) && (needsHost(access) || mayDoMore(access) || isListed(access)),
  );

type Leaving = {
  /** The first command for whose sake the call runs outside. */
  reason: CommandAccess | undefined;
  /** The user's entries name all that it does. */
  isVouchedFor: boolean;
  /** It takes something along that neither has to run outside, nor only reads. */
  doesMore: boolean;
};

export function leavingOf(accesses: readonly Access[], entries: Entries): Leaving {
  const { isListed } = entries;
  const commands = commandsIn(accesses);
  const parts = partsOfCall(accesses, entries);
  const isReadable = !accesses.some(({ kind }) => kind === "unreadable");
  const leaving = commands.find((access) => needsHost(access) || isListed(access));
  // A chain is saved for the sake of its other commands, so it does not excuse `git push --receive-pack=x`.
  const isIn = (chain: readonly Matcher[], access: CommandAccess): boolean =>
    isListed(access) || (!(needsHost(access) && mayDoMore(access)) && chain.some((matches) => matches(access)));
  const fits = (chain: readonly Matcher[]): boolean =>
    parts.every((access) => isIn(chain, access)) &&
    (leaving !== undefined || chain.every((matches) => commands.some(matches)));
  const isVouchedFor = isReadable && parts.length > 0 && (parts.every(isListed) || entries.chains().some(fits));
  const isExcused = (access: CommandAccess): boolean =>
    isListed(access) ||
    (isRunByRunner(access.command) && commands.some((each) => starts(each.command, access.command) && isListed(each)));
  return {
    reason: leaving ?? (isVouchedFor ? parts[0] : undefined),
    isVouchedFor,
    doesMore: !isVouchedFor && (!isReadable || commands.some((access) => mayDoMore(access) && !isExcused(access))),
  };
}

export const placementOf = (accesses: readonly Access[], entries: Entries): Placement =>
  leavingOf(accesses, entries).reason ? "outside" : "inside";

const askToLeave = (value: string, reason?: string): FullCheck =>
  makeCheck({ surface: "bash", value }, { action: "ask", cause: { kind: "unconfined", command: reason } });

/** The ask of the last two rows above. */
export function checkLeavingSandbox(situation: Situation): FullCheck[] {
  const { tool, placement, accesses, outside, command: text = "*" } = situation;
  if (tool !== UNCONFINED_TOOL && placement !== "outside") return [];
  const { reason, isVouchedFor, doesMore } = leavingOf(accesses, outside);
  if (tool === UNCONFINED_TOOL) return isVouchedFor ? [] : [askToLeave(text)];
  return reason && doesMore ? [askToLeave(text, shownAs(reason.command))] : [];
}

/** Only a confined command can be listening there. */
const isOwnLoopback = ({ hostPorts }: Situation, { name, port }: Host): boolean =>
  hostPorts !== "all" && LOOPBACK.includes(name) && port !== UNKNOWN && !hostPorts.includes(Number(port));

/** With unknown effects, as of `curl --unix-socket`, the address need not be where it connects. */
const staysOnLoopback = (situation: Situation, command: ShellCommand): boolean =>
  !command.effects.includes("unknown") &&
  !command.isElsewhere &&
  surelyNamesHost(command, situation.accesses) &&
  hostsWithin(command, situation.accesses).every((host) => isOwnLoopback(situation, host));

/** A search meets the mask and not the file. What is tracked or lent has no mask, and a mask follows no link. */
function isMaskedRead({ disk, lending }: Situation, { place, direction, cause }: FullCheck): boolean {
  if (direction !== "read" || !place || place.outside || place.real !== place.path) return false;
  // A folder that cannot be listed is masked whole.
  if (cause.kind === "limit") return true;
  if (lending.lends(disk, place)) return false;
  return !gitOn(disk).tracked(parentPath(place.path, disk.platform))?.idOf(baseName(place.path, disk.platform));
}

export function bySandbox(situation: Situation, checks: readonly FullCheck[]): Lift | undefined {
  const { placement, accesses } = situation;
  if (placement === undefined) return undefined;
  if (placement === "outside")
    return ({ command, action }) =>
      command && action === "ask" ? { kind: "held", by: "sandbox", why: "unconfined" } : undefined;
  const liftIf = (isContained: boolean): Cause | undefined => (isContained ? { kind: "confined" } : undefined);
  return (check) => {
    const { action, command, place, surface, cause, askingEffects } = check;
    if (action === "deny" || cause.kind === "limit") return liftIf(isMaskedRead(situation, check));
    if (cause.kind === "unreadable") return liftIf(surface === "bash");
    if (command) {
      const effects = (askingEffects ?? command.effects).filter(
        (effect) => NOT_CONTAINED.includes(effect) && !(REMOTE.includes(effect) && staysOnLoopback(situation, command)),
      );
      return liftIf(effects.length === 0) ?? { kind: "held", by: "sandbox", why: "effects", effects };
    }
    if (surface === NETWORK)
      return liftIf(
        accesses.some(
          (each) =>
            each.kind === "host" && hostKey(each.host) === check.values?.[0] && isOwnLoopback(situation, each.host),
        ),
      );
    // A redirect does nothing that the command before it could not do.
    if (place && surface === "write") return heldForPlace("sandbox", situation, place, checks) ?? { kind: "confined" };
    return liftIf(!place && surface === "bash");
  };
}
