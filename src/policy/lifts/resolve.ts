// What becomes of a check once the rules have spoken: a broken config turns its allow into ask, or else an approval
// or yolo lifts its ask.

import type { Mode } from "../../config/modes.js";
import { type FullCheck, makeCheck } from "../check.js";
import type { Composition } from "../rules/compose.js";
import type { Layer } from "../rules/rule-set.js";
import type { Approvals } from "./approvals.js";
import { deniesSomeCommand, yoloMayLift } from "./lifts.js";

export type Resolver = {
  /** All three steps. `command` is the text of the shell call that the check is part of. */
  resolve(check: FullCheck, command: string | undefined, mode: Mode): FullCheck;
  /** A broken file may have lost a deny, so nothing is allowed unasked. */
  askIfBroken(check: FullCheck): FullCheck;
  /** Lifts the ask if `yoloMode` or auto-approve is on, and may. */
  applyYolo(check: FullCheck, mode: Mode): FullCheck;
};

export function createResolver(
  { broken, settings }: Composition,
  layers: readonly Layer[],
  approvals: Approvals,
): Resolver {
  let hasDeny: boolean | undefined;

  function anyRuleDenies(): boolean {
    hasDeny ??= layers.some((layer) => deniesSomeCommand(layer));
    return hasDeny;
  }

  function askIfBroken(check: FullCheck): FullCheck {
    if (!broken || check.action !== "allow") return check;
    return makeCheck(check, { action: "ask", cause: { kind: "broken-config" } });
  }

  function applyYolo(check: FullCheck, mode: Mode): FullCheck {
    const yolo = mode === "auto" ? "auto-approve" : settings.yoloMode ? "yolo" : undefined;
    if (!yolo || broken || check.action !== "ask" || !yoloMayLift(check, anyRuleDenies)) return check;
    return makeCheck(check, { action: "allow", cause: { kind: yolo } });
  }

  function resolve(check: FullCheck, command: string | undefined, mode: Mode): FullCheck {
    if (broken || check.action !== "ask") return askIfBroken(check);
    const pattern = approvals.covering(check, command);
    if (pattern === undefined) return applyYolo(check, mode);
    return makeCheck(check, { action: "allow", cause: { kind: "approval", pattern } });
  }

  return { resolve, askIfBroken, applyYolo };
}
