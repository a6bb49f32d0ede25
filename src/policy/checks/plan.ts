// Plan mode denies what is known to change something, and leaves what might to a person.

import { UNKNOWN } from "../../basics/unknown.js";
import { NETWORK } from "../../config/surfaces.js";
import { isDevice, showPath } from "../../paths/place.js";
import { isWithin } from "../../paths/syntax.js";
import { isScratch } from "../../paths/temporary.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { Access, FileAccess } from "../access/accesses.js";
import { isMcpBaseline } from "../access/mcp.js";
import { type CheckResult, type FullCheck, makeCheck, strictestOf } from "../check.js";
import type { Situation } from "../situation.js";
import { shownAs } from "./commands.js";

const CHANGES: CheckResult = { action: "deny", cause: { kind: "plan" } };
const MAY_CHANGE: CheckResult = { action: "ask", cause: { kind: "plan" } };

const BY_EFFECT: Record<Exclude<EffectOrUnknown, "write">, CheckResult | undefined> = {
  read: undefined,
  "remote-read": undefined,
  secret: undefined,
  "remote-write": CHANGES,
  destructive: CHANGES,
  run: MAY_CHANGE,
  unknown: MAY_CHANGE,
};

/** A folder that holds the project or the home directory may only be copied into. */
function isTemporaryFile({ disk }: Situation, { place, sources, effect }: FileAccess): boolean {
  const { real } = place;
  if (real === undefined || real.includes(UNKNOWN) || !isScratch(disk, real)) return false;
  const holdsWork = [disk.cwd, disk.home].some((path) => isWithin(disk.resolve(path).path, real, disk.platform));
  // To remove or replace a link changes the folder that it is in, wherever it leads.
  const isLink = disk.kind(place.path) === "link" && effect !== "redirect" && effect !== undefined;
  return !isLink && (!holdsWork || (sources !== undefined && effect === undefined));
}

/** What a command's `write` effect comes to. The temporary directory is left to the rules. */
function resultOfWriting(situation: Situation, command: ShellCommand): CheckResult | undefined {
  if (command.writes === "mirror") return MAY_CHANGE;
  if (command.writes !== "named" || command.isElsewhere) return CHANGES;
  const written = situation.accesses
    .filter((access) => access.kind === "file")
    .filter(({ by, direction, place }) => by === command && direction !== "read" && !isDevice(place));
  return written.length > 0 && written.every((file) => isTemporaryFile(situation, file)) ? undefined : CHANGES;
}

function checkAccess(situation: Situation, access: Access): FullCheck | undefined {
  switch (access.kind) {
    case "command": {
      const { surface, command } = access;
      const results = command.effects.flatMap(
        (effect) => (effect === "write" ? resultOfWriting(situation, command) : BY_EFFECT[effect]) ?? [],
      );
      if (results.length === 0) return undefined;
      return makeCheck({ surface, value: shownAs(command), span: command.span, command }, strictestOf(results));
    }
    case "file": {
      const { place, direction, tool, effect, span } = access;
      // A command's effects speak for its arguments. `both` is only a guess, unless the tool is `edit`.
      const isWritten = span ? effect === "redirect" : direction === "write" || (tool && direction === "both");
      if (!isWritten || isDevice(place) || isTemporaryFile(situation, access)) return undefined;
      return makeCheck({ surface: tool ?? "write", value: showPath(place.path), span, place }, CHANGES);
    }
    case "unreadable":
      return makeCheck({ surface: access.surface, value: access.text, span: access.span }, MAY_CHANGE);
    case "mcp":
      if (isMcpBaseline(access.names)) return undefined;
      return makeCheck({ surface: "mcp", value: access.names[0] ?? "*", values: access.names }, MAY_CHANGE);
    case "host":
      return access.isNetworkTool ? makeCheck({ surface: NETWORK, value: "*" }, MAY_CHANGE) : undefined;
    case "tool":
      return access.delegates ? undefined : makeCheck({ surface: access.name, value: "*" }, MAY_CHANGE);
    default:
      return undefined;
  }
}

export function checkPlan(situation: Situation): FullCheck[] {
  const { mode, accesses, placement } = situation;
  const checks = mode === "plan" ? accesses.flatMap((access) => checkAccess(situation, access) ?? []) : [];
  // In the sandbox the project is read-only while planning, so what only might change something needs no person.
  return checks.filter(({ action }) => placement !== "inside" || action === "deny");
}
