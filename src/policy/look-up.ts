// Questions about one value on one surface, which come with no call.
import { surfaceNamed } from "../config/surfaces.js";
import type { Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { decisionOf, type FullCheck, type FullDecision } from "./check.js";
import type { Composition } from "./compose.js";
import type { LookUp } from "./name-checks.js";
import type { Policy } from "./types.js";

type Rules = { machine: Machine; composition: Composition; lookUp(query: LookUp): FullCheck };

function lookUpValue({ lookUp, machine }: Rules, surface: string, value: string): FullCheck {
  return lookUp({ surface, values: [expandHome(value, machine.home, machine.platform)], eitherDirection: true });
}

/** The public `evaluate`. With no matching rule it gives the fallback, on every surface. */
export function evaluate(policy: Rules, surface: string, value: string): ReturnType<Policy["evaluate"]> {
  const { action, rule } = lookUpValue(policy, surface, value);
  return rule ? { action, rule } : { action };
}

/** What one surface has against a value. As in a call, `path` has nothing against a file that no rule matches. */
export function decideOnSurface(policy: Rules, surface: string, value: string): FullDecision {
  const check = lookUpValue(policy, surface, value);
  const fallbackCounts = surfaceNamed(surface).fallbackApplies || policy.composition.broken;
  const counts = check.rule !== undefined || (fallbackCounts && check.action !== "allow");
  return decisionOf(counts ? [{ ...check, value }] : []);
}
