// Questions about one value on one surface, which come with no call.
import type { Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { decisionOf, type FullCheck, type FullDecision } from "./check.js";
import type { LookUp } from "./checks/names.js";
import type { Policy } from "./types.js";

type Rules = { machine: Machine; lookUp(query: LookUp): FullCheck };

function lookUpValue({ lookUp, machine }: Rules, surface: string, value: string, asInCall = false): FullCheck {
  return lookUp({
    surface,
    values: [expandHome(value, machine.home, machine.platform)],
    eitherDirection: true,
    asInCall,
  });
}

/** The public `evaluate`. With no matching rule it gives the fallback, on every surface. */
export function evaluate(policy: Rules, surface: string, value: string): ReturnType<Policy["evaluate"]> {
  const { action, rule } = lookUpValue(policy, surface, value);
  return rule ? { action, rule } : { action };
}

/** What one surface has against a value. As in a call, `path` has nothing against a file that no rule matches. */
export function decideOnSurface(policy: Rules, surface: string, value: string): FullDecision {
  const check = lookUpValue(policy, surface, value, true);
  const counts = check.rule !== undefined || check.action !== "allow";
  return decisionOf(counts ? [{ ...check, value }] : []);
}
