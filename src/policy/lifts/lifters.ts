// Lifts a call's checks. `LIFTS` says what each lifter may lift, and the lifter says whether it does so in this call.

import { type FullCheck, makeCheck } from "../check.js";
import type { Situation } from "../situation.js";
import { bySandbox } from "./confinement.js";
import { byEdits } from "./edits.js";
import { type Lift, type LifterName, mayLift } from "./lifts.js";
import { unlessLost } from "./unsaved.js";

function byLending({ lending, disk }: Situation): Lift | undefined {
  if (lending.patterns().length === 0) return undefined;
  return ({ place }) => (place && lending.lends(disk, place) ? { kind: "lent" } : undefined);
}

function byApproval({ approvals, command }: Situation): Lift {
  return (check) => {
    const pattern = approvals.covering(check, command);
    return pattern === undefined ? undefined : { kind: "approval", pattern };
  };
}

export function byYolo({ mode, yoloMode }: Pick<Situation, "mode" | "yoloMode">): Lift | undefined {
  if (mode === "auto") return () => ({ kind: "auto-approve" });
  return yoloMode ? () => ({ kind: "yolo" }) : undefined;
}

/** Undefined if it is off for this call. `checks` are as the lifters before it have left them. */
type Lifter = (situation: Situation, checks: readonly FullCheck[]) => Lift | undefined;

const LIFTERS: [LifterName, Lifter][] = [
  ["lending", byLending],
  ["approval", byApproval],
  ["yolo", byYolo],
  ["edits", (situation, checks) => unlessLost(byEdits(situation, checks), situation)],
  ["sandbox", (situation, checks) => unlessLost(bySandbox(situation, checks), situation)],
];

export function liftCheck(
  check: FullCheck,
  name: LifterName,
  lift: Lift | undefined,
  layers: Situation["layers"],
): FullCheck {
  const cause = mayLift(name, check, layers) ? lift?.(check) : undefined;
  if (cause?.kind === "held") return { ...check, held: cause };
  if (cause?.kind === "unsaved") return makeCheck(check, { action: "ask", cause, rule: check.rule });
  return cause ? makeCheck(check, { action: "allow", cause }) : check;
}

export function liftChecks(made: FullCheck[], situation: Situation): FullCheck[] {
  let checks = made;
  for (const [name, lifter] of LIFTERS) {
    const lift = lifter(situation, checks);
    if (lift) checks = checks.map((check) => liftCheck(check, name, lift, situation.layers));
  }
  return checks;
}
