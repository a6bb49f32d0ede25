// What a prompt can remember, if the call asks to leave the sandbox.
import { CONFIG_LIMITS } from "../../config/limits.js";
import type { FullDecision } from "../check.js";
import { leavingOf, partsOfCall } from "../lifts/confinement.js";
import { CHAIN, compileEntries, OUTSIDE } from "../lifts/outside.js";
import type { CompiledPolicy } from "../policy.js";
import type { Approval } from "../types.js";
import { suggestApprovals } from "./suggest.js";
import { plainPattern } from "./suggest-command.js";

/** An entry under which this call would not ask to leave, if there is one. */
function entryFor({ accesses }: FullDecision, { machine, outside }: CompiledPolicy): string | undefined {
  const patterns = partsOfCall(accesses, outside).map(({ command }) => plainPattern(command, accesses));
  const entry = [...new Set(patterns)].join(CHAIN);
  if (patterns.includes(undefined) || entry.length > CONFIG_LIMITS.patternLength || !outside.admits(entry))
    return undefined;
  const alone = compileEntries([entry], machine);
  const { isVouchedFor } = leavingOf(accesses, alone);
  alone.dispose();
  return isVouchedFor ? entry : undefined;
}

/** As `suggestApprovals`, with an entry for `sandbox.outside` first where the call needs one. No rule can stand for that. */
export function suggestToRemember(decision: FullDecision, policy: CompiledPolicy): Approval[] {
  const checks = decision.checks.filter(({ cause }) => cause.kind !== "unconfined");
  const approvals = suggestApprovals({ ...decision, checks }, policy.machine);
  if (checks.length === decision.checks.length) return approvals;
  const isStuck = approvals.length === 0 && checks.some(({ action }) => action === "ask");
  const pattern = isStuck ? undefined : entryFor(decision, policy);
  return pattern === undefined ? [] : [{ surface: OUTSIDE, pattern }, ...approvals];
}
