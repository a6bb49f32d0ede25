// Plan mode denies what is known to change something, and leaves what might to a person.

import { NETWORK } from "../../config/surfaces.js";
import { isDevice, showPath } from "../../paths/place.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { Access } from "../access/accesses.js";
import { isMcpBaseline } from "../access/mcp.js";
import { type CheckResult, type FullCheck, makeCheck, strictestOf } from "../check.js";
import type { Situation } from "../situation.js";
import { shownAs } from "./commands.js";

const CHANGES: CheckResult = { action: "deny", cause: { kind: "plan" } };
const MAY_CHANGE: CheckResult = { action: "ask", cause: { kind: "plan" } };

const BY_EFFECT: Record<EffectOrUnknown, CheckResult | undefined> = {
  read: undefined,
  "remote-read": undefined,
  secret: undefined,
  write: CHANGES,
  "remote-write": CHANGES,
  destructive: CHANGES,
  run: MAY_CHANGE,
  unknown: MAY_CHANGE,
};

function checkAccess(access: Access): FullCheck | undefined {
  switch (access.kind) {
    case "command": {
      const { surface, command } = access;
      const results = command.effects.flatMap((effect) => BY_EFFECT[effect] ?? []);
      if (results.length === 0) return undefined;
      return makeCheck({ surface, value: shownAs(command), span: command.span, command }, strictestOf(results));
    }
    case "file": {
      const { place, direction, tool, effect, span } = access;
      // A command's effects speak for its arguments. `both` is only a guess, unless the tool is `edit`.
      const isWritten = span ? effect === "redirect" : direction === "write" || (tool && direction === "both");
      if (!isWritten || isDevice(place)) return undefined;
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

export function checkPlan({ mode, accesses, placement }: Situation): FullCheck[] {
  const checks = mode === "plan" ? accesses.flatMap((access) => checkAccess(access) ?? []) : [];
  // In the sandbox the project is read-only while planning, so what only might change something needs no person.
  return checks.filter(({ action }) => placement !== "inside" || action === "deny");
}
